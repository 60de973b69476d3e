//! `gambol test --watch`

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::*;

const BASE: &str = "board 3x3; players A, B; piece Man { moves W }\nsetup A { Man on a1 }; setup B { Man on c3 }\n";

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn only_the_games_whose_files_change_are_tested_again() {
    let files = folder(&[
        ("lib/base.game", BASE),
        ("mine/variant.game", "extends \"../lib/base.game\"; draw when no Man"),
        ("mine/other.game", BASE),
    ]);
    assert_eq!(run_in(files.path(), &["test", "mine", "--accept"], "").code, 0);
    let arguments = ["test", "mine", "--watch", "--json"];
    let mut watcher = Watcher(command().current_dir(files.path()).args(arguments).spawn().unwrap());
    let (output, (sender, lines)) = (watcher.0.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(output).lines().try_for_each(|it| sender.send(it.unwrap()))
    });
    let next_run = || {
        let line = lines.recv_timeout(Duration::from_secs(120)).expect("another run");
        let reports: Vec<serde_json::Value> = serde_json::from_str(&line).unwrap();
        reports
            .iter()
            .map(|it| format!("{} {}", it["game"], it["ok"]))
            .collect::<Vec<_>>()
            .join(", ")
    };
    // A file appears whole, so that each change is one run.
    let after_saving = |name: &str, text: &str| {
        fs::write(files.path().join("draft"), text).unwrap();
        fs::rename(files.path().join("draft"), files.path().join(name)).unwrap();
        next_run()
    };
    let (passes, fails) = (r#""mine/variant.game" true"#, r#""mine/variant.game" false"#);
    assert_eq!(next_run(), format!(r#""mine/other.game" true, {passes}"#));
    assert_eq!(after_saving("lib/base.game", &BASE.replace("moves W", "moves WF")), fails);
    assert_eq!(after_saving("lib/base.game", "board 3x"), fails);
    assert_eq!(after_saving("lib/base.game", BASE), passes);
    // The error is then in the variant, and yet the base is what will be mended.
    assert_eq!(after_saving("lib/base.game", &BASE.replace("Man", "Mate")), fails);
    assert_eq!(after_saving("lib/base.game", BASE), passes);
    assert_eq!(after_saving("mine/variant.test.toml", "[[scenario]]\ncount = 3"), fails);
    assert_eq!(after_saving("mine/new.game", BASE), r#""mine/new.game" false"#);
}
