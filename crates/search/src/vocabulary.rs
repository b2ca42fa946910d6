use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Every word, numbered, in one string: finding those with some letters in them is then one fast scan.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// Each word is followed by a space, which no word contains.
    text: String,
    starts: Vec<u32>,
}

impl Vocabulary {
    pub fn size(&self) -> usize {
        self.starts.len()
    }

    pub fn add(&mut self, word: &str) -> u32 {
        self.starts.push(self.text.len() as u32);
        self.text.extend([word, " "]);
        self.starts.len() as u32 - 1
    }

    pub fn word(&self, id: u32) -> &str {
        let end = self.starts.get(id as usize + 1).map_or(self.text.len(), |start| *start as usize);
        &self.text[self.starts[id as usize] as usize..end - 1]
    }

    pub fn ids(&self) -> FxHashMap<String, u32> {
        self.text.split_terminator(' ').map(str::to_owned).zip(0..).collect()
    }

    pub fn containing(&self, part: &[u8]) -> Vec<u32> {
        let id_at = |place: usize| self.starts.partition_point(|start| *start as usize <= place) as u32 - 1;
        let mut ids: Vec<u32> = memmem::find_iter(self.text.as_bytes(), part).map(id_at).collect();
        ids.dedup();
        ids
    }
}
