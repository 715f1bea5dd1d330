//! Lets JavaScript place arguments and results in the module's memory.

use std::alloc::{Layout, alloc, dealloc};

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<f64>()).ok()
}

/// Returns `size` bytes that are aligned for any struct of the interface, or null.
#[unsafe(no_mangle)]
pub extern "C" fn hg_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is not empty.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_free(bytes: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller got the bytes from `hg_allocate`, with this size.
        unsafe { dealloc(bytes, layout) };
    }
}
