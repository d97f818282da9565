//! Hints that memory will soon be read.

/// Starts loading a cache line, on CPUs where Rust can ask for that. Any address is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    cfg_select! {
        target_arch = "x86_64" => {
            if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
                sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
            }
        }
        _ => {
            let _ = address;
        }
    }
}

/// Starts loading all of `values`.
#[inline(always)]
pub(crate) fn prefetch_all<T>(values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(64) {
        prefetch(values.as_ptr().wrapping_byte_add(offset));
    }
}
