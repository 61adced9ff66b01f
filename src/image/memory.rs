//! Bounds the memory that pixels occupy, across all threads and all books of the process.

use std::hash::Hash;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use indexmap::IndexMap;

/// The maximum total size of the images that are being decoded and resampled. A larger image is processed alone.
const MAX_ACTIVE_PIXEL_COUNT: u64 = 48_000_000;

static ACTIVE_PIXEL_COUNT: Mutex<u64> = Mutex::new(0);
static PERMIT_RELEASED: Condvar = Condvar::new();

/// Permission to hold one image at its full size. The holder must not run rayon tasks, which could wait for it.
pub(super) struct DecodePermit {
    pixel_count: u64,
}

impl DecodePermit {
    /// Blocks until an image of `width` by `height` pixels fits within [`MAX_ACTIVE_PIXEL_COUNT`].
    pub(super) fn acquire((width, height): (u32, u32)) -> Self {
        let pixel_count = (u64::from(width) * u64::from(height)).min(MAX_ACTIVE_PIXEL_COUNT);
        let is_full = |active_count: &mut u64| *active_count + pixel_count > MAX_ACTIVE_PIXEL_COUNT;
        let active_count = PERMIT_RELEASED.wait_while(lock_mutex(&ACTIVE_PIXEL_COUNT), is_full);
        *active_count.unwrap_or_else(PoisonError::into_inner) += pixel_count;
        Self { pixel_count }
    }
}

impl Drop for DecodePermit {
    fn drop(&mut self) {
        *lock_mutex(&ACTIVE_PIXEL_COUNT) -= self.pixel_count;
        PERMIT_RELEASED.notify_all();
    }
}

/// Computes each value once, even for concurrent callers, and evicts the oldest values beyond a total size.
pub(super) struct BoundedCache<K, V> {
    max_byte_count: usize,
    state: Mutex<CacheState<K, V>>,
}

struct CacheState<K, V> {
    /// Oldest first, each with the size of its value, which is 0 until it is computed.
    entries: IndexMap<K, (Arc<OnceLock<V>>, usize)>,
    byte_count: usize,
}

impl<K: Hash + Eq + Copy, V: Clone> BoundedCache<K, V> {
    pub(super) fn new(max_byte_count: usize) -> Self {
        Self { max_byte_count, state: Mutex::new(CacheState { entries: IndexMap::new(), byte_count: 0 }) }
    }

    /// Returns the value of `key`. `compute` returns it with its size in bytes, and must not run rayon tasks.
    pub(super) fn get_or_compute(&self, key: K, compute: impl FnOnce() -> (V, usize)) -> V {
        let cell = lock_mutex(&self.state).entries.entry(key).or_default().0.clone();
        let initialize = || {
            let (value, byte_count) = compute();
            self.record_size(key, byte_count);
            value
        };
        cell.get_or_init(initialize).clone()
    }

    fn record_size(&self, key: K, byte_count: usize) {
        let state = &mut *lock_mutex(&self.state);
        if let Some((_, entry_size)) = state.entries.get_mut(&key) {
            state.byte_count = state.byte_count - std::mem::replace(entry_size, byte_count) + byte_count;
        }
        while state.byte_count > self.max_byte_count
            && let Some((_, (_, entry_size))) = state.entries.shift_remove_index(0)
        {
            state.byte_count -= entry_size;
        }
    }
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cache_evicts_the_oldest_value_beyond_its_size() {
        let cache = BoundedCache::new(10);
        let get_value = |key: u8, value: char| cache.get_or_compute(key, || (value, 4));
        assert_eq!([get_value(1, 'a'), get_value(2, 'b'), get_value(1, 'x')], ['a', 'b', 'a']);
        assert_eq!([get_value(3, 'c'), get_value(2, 'x'), get_value(1, 'd')], ['c', 'b', 'd']);
    }
}
