//! The options that another program says it has.

use crate::text::{did_you_mean, excerpt, listed};

/// The words that divide an `option` line, after its name.
const KEYWORDS: [&str; 5] = ["type", "default", "min", "max", "var"];

pub struct UciOption {
    pub name: String,
    /// Each keyword, with the words after it.
    fields: Vec<(String, String)>,
}

impl UciOption {
    pub fn read(line: &str) -> Option<UciOption> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let fields = rest.chunk_by(|_, next| !KEYWORDS.contains(next));
        let fields = fields.map(|field| (field[0].into(), field[1..].join(" "))).collect();
        Some(UciOption { name: name.join(" "), fields })
    }

    fn all(&self, keyword: &'static str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.0 == keyword).map(|field| field.1.as_str())
    }

    /// The value as the program spells it, or what it should have been. A program ignores a value
    /// that it cannot take, without a word.
    pub fn accept(&self, value: &str) -> Result<String, String> {
        let bound = |keyword| self.all(keyword).next().and_then(|it| it.parse::<i64>().ok());
        let choices: Vec<&str> = match self.all("type").next() {
            Some("check") => vec!["true", "false"],
            Some("combo") => self.all("var").collect(),
            Some("spin") => {
                let (min, max) =
                    (bound("min").unwrap_or(i64::MIN), bound("max").unwrap_or(i64::MAX));
                let number = value.parse().ok().filter(|number| (min..=max).contains(number));
                return number
                    .map(|it: i64| it.to_string())
                    .ok_or(format!("a number from {min} to {max}"));
            }
            _ => return Ok(value.into()),
        };
        let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
        chosen.map(|&choice| choice.into()).ok_or_else(|| excerpt(&listed(choices, "or")))
    }
}

pub fn find<'a>(options: &'a [UciOption], name: &str) -> Option<&'a UciOption> {
    options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
}

/// The command that sets an option, or why the program would not obey it.
pub fn setting(options: &[UciOption], name: &str, value: &str) -> Result<String, String> {
    let names = || options.iter().map(|option| option.name.as_str());
    let option = find(options, name.trim()).ok_or_else(|| {
        let others = (!options.is_empty()).then(|| format!("it has {}", listed(names(), "and")));
        let hint = did_you_mean(name, names()).or(others).map(|hint| format!("; {hint}"));
        format!("has no option `{}`{}", excerpt(name), hint.unwrap_or_default())
    })?;
    let value = option.accept(value).map_err(|wanted| {
        format!("takes {wanted} for `{}`, and not `{}`", option.name, excerpt(value))
    })?;
    Ok(format!("setoption name {} value {value}\n", option.name))
}
