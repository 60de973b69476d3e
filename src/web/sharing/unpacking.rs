//! Opens the packs that requests bring, and keeps the last few.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;

use super::pack::{Mounted, Pack};
use super::{link, vetting};
use crate::web::folder::Folder;
use crate::web::{Reply, lock};

const KEPT: usize = 4;
/// All the files of a downloaded page.
pub const PAGE_BYTES: usize = 64 << 20;

/// Any request may have one, and is then about its files in place of the folder's.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Shared {
    /// The text of a link, which is a stranger's.
    Link(String),
    /// The same text in a downloaded page, which is no less to be trusted than the script beside it.
    Page(String),
}

pub struct Unpacked {
    pub folder: Arc<Folder>,
    pub files: Arc<Mounted>,
    /// What has been left out, and why.
    pub notices: Vec<String>,
}

#[derive(Default)]
pub struct Packs(Mutex<VecDeque<(Shared, Arc<Unpacked>)>>);

impl Shared {
    pub fn link(&self) -> Reply<link::Link<'_>> {
        match self {
            Shared::Link(text) => link::read(text, link::MOST_CHARACTERS),
            Shared::Page(text) => link::read(text, usize::MAX),
        }
    }

    pub fn unpack(&self) -> Reply<Unpacked> {
        let is_link = matches!(self, Shared::Link(_));
        let most = if is_link { link::MOST_BYTES } else { PAGE_BYTES };
        let link = self.link()?;
        let mut pack = Pack::read(link.pack, most)?;
        let notices = if is_link { vetting::sift(&mut pack) } else { Vec::new() };
        // Links with the same rules go on with one game, but each page has a start of its own.
        let setting =
            if is_link { String::new() } else { serde_json::json!(link.play).to_string() };
        let files = Arc::new(Mounted::new(pack, &setting));
        let folder = Folder::new(files.clone(), &files.root)?.into();
        Ok(Unpacked { folder, files, notices })
    }
}

impl Packs {
    pub fn open(&self, shared: &Shared) -> Reply<Arc<Unpacked>> {
        if let Some((_, known)) = lock(&self.0).iter().find(|(known, _)| known == shared) {
            return Ok(Arc::clone(known));
        }
        let unpacked = Arc::new(shared.unpack()?);
        let mut kept = lock(&self.0);
        kept.push_front((shared.clone(), Arc::clone(&unpacked)));
        kept.truncate(KEPT);
        Ok(unpacked)
    }
}
