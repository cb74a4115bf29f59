//! Ctrl-C stops a search so that it can say how far it got, and ends a wait for input as usual.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

use crate::kernel::Cancel;

#[derive(Default)]
pub struct Interrupt {
    pressed: Arc<AtomicBool>,
    /// While this is set, the signal has its default action.
    waiting: Arc<AtomicBool>,
    handlers: Vec<SigId>,
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.handlers.drain(..).for_each(|handler| _ = low_level::unregister(handler));
    }
}

impl Interrupt {
    pub fn install() -> io::Result<Self> {
        let mut interrupt = Self::default();
        interrupt.handlers.push(flag::register_conditional_default(SIGINT, Arc::clone(&interrupt.waiting))?);
        interrupt.handlers.push(flag::register(SIGINT, Arc::clone(&interrupt.pressed))?);
        Ok(interrupt)
    }

    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.pressed).into()
    }

    pub fn is_pressed(&self) -> bool {
        self.pressed.load(Ordering::Relaxed)
    }

    /// Runs a read that may block. Nothing would look at a flag meanwhile, and there is nothing to report.
    pub fn waiting<T>(&self, read: impl FnOnce() -> T) -> T {
        self.waiting.store(true, Ordering::SeqCst);
        let result = read();
        self.waiting.store(false, Ordering::SeqCst);
        result
    }
}
