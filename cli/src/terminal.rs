//! Reading what a person types.

use std::io::IsTerminal;

use tokio::task::JoinHandle;

/// A read cannot be called off, so the next question takes over one that was given up.
#[derive(Default)]
pub struct Keyboard(Option<JoinHandle<Option<String>>>);

impl Keyboard {
    /// None at the end of input.
    pub async fn line(&mut self) -> Option<String> {
        let read = || tokio::task::spawn_blocking(|| std::io::stdin().lines().next()?.ok());
        let line = self.0.get_or_insert_with(read).await;
        self.0 = None;
        line.ok().flatten()
    }
}

pub fn at_a_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}
