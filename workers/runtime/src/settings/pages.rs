use briefwire_providers::web::PageSettings;
use clap::Args;

#[derive(Clone, Args)]
#[command(next_help_heading = "Web pages")]
pub struct PageFlags {}

impl PageFlags {
    pub(super) fn settings(&self) -> PageSettings {
        PageSettings {}
    }
}
