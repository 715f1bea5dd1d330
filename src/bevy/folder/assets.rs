//! Reads whole files from one of Bevy's asset sources.

use bevy::asset::AssetPath;
use bevy::asset::io::Reader;
use bevy::prelude::*;

/// A baked folder in an asset source.
#[derive(Clone)]
pub struct AssetFolder {
    pub server: AssetServer,
    pub path: AssetPath<'static>,
}

impl AssetFolder {
    pub async fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let failed = |why: &dyn std::fmt::Display| format!("cannot read {name}: {why}; bake the town again");
        let path = self.path.path().join(name);
        let source = self.server.get_source(self.path.source()).map_err(|why| failed(&why))?;
        let mut reader = source.reader().read(&path).await.map_err(|why| failed(&why))?;
        let mut bytes = Vec::new();
        Reader::read_to_end(&mut reader, &mut bytes).await.map_err(|why| failed(&why))?;
        Ok(bytes)
    }

    /// Reads a file, and fails unless it has the hash that `world.json` lists for it.
    pub async fn read_listed(&self, name: &str, hash: &str) -> Result<Vec<u8>, String> {
        let bytes = self.read(name).await?;
        if blake3::hash(&bytes).to_hex().as_str() != hash {
            return Err(format!("{name} is not the file that world.json lists; bake the town again"));
        }
        Ok(bytes)
    }
}
