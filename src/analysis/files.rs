//! Where an analysis gets the files round the one that it is given.

use std::path::Path;

use super::Document;
use crate::game::Loader;
use crate::rules::declarations::File;

pub trait Files {
    /// The file at the path `name`, if it had this text.
    fn document(&self, name: &str, text: &str) -> Document;

    /// What `extends` or `use` means by `name`, or why it means nothing.
    fn base(&self, name: &str, from: &Document) -> Result<Document, String>;

    /// The rule files and folders in `folder`, which is a path from `from`. A folder's name ends in `/`.
    fn listing(&self, folder: &str, from: &Document) -> Vec<String>;
}

impl Files for Loader {
    fn document(&self, name: &str, text: &str) -> Document {
        let identity = self.files().identity(Path::new(name));
        Document { name: name.into(), identity, is_built_in: false, text: text.into() }
    }

    fn base(&self, name: &str, from: &Document) -> Result<Document, String> {
        let from =
            File { name: from.name.clone(), identity: from.identity.clone(), text: "".into() };
        let File { name, identity, text } = self.verbatim_base(name, &from)?;
        let is_built_in = Loader::is_built_in(&identity);
        Ok(Document { name, identity, is_built_in, text: text.into() })
    }

    fn listing(&self, folder: &str, from: &Document) -> Vec<String> {
        self.bases_in(&Path::new(&from.name).with_file_name("").join(folder))
    }
}
