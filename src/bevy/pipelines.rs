//! Tells the main world whether the renderer is still compiling pipelines.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::{Render, RenderApp, RenderSystems};

/// The failures after which a pipeline is no longer waited for. Its shader is broken or missing, and must not hold up
/// the town.
const MAX_RETRIES: u8 = 10;

/// Whether any pipeline is being compiled. The render world sets it.
#[derive(Resource, Clone, Default)]
pub struct IsCompiling(Arc<AtomicBool>);

impl IsCompiling {
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub fn plugin(app: &mut App) {
    let flag = IsCompiling::default();
    app.insert_resource(flag.clone());
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        let set_flag = move |cache: Res<PipelineCache>, mut retries: Local<BTreeMap<usize, u8>>| {
            let mut is_compiling = false;
            for (index, pipeline) in cache.pipelines().enumerate() {
                if matches!(pipeline.state, CachedPipelineState::Ok(_)) {
                    continue;
                }
                let retries = retries.entry(index).or_default();
                *retries = retries.saturating_add(matches!(pipeline.state, CachedPipelineState::Err(_)).into());
                is_compiling |= *retries < MAX_RETRIES;
            }
            flag.0.store(is_compiling, Ordering::Relaxed);
        };
        render.add_systems(Render, set_flag.in_set(RenderSystems::Cleanup));
    }
}
