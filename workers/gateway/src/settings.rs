use std::num::NonZeroU32;

use clap::{Args, ValueEnum};
use url::Url;

#[derive(Clone, Args)]
#[command(next_help_heading = "Console and API")]
pub struct HttpSettings {
    /// Where to listen; `off` for nowhere [default: 127.0.0.1:8420, or a free port if that is taken]
    #[arg(long, value_name = "ADDR")]
    pub http: Option<String>,
    /// Whether to ask for a sign-in. With `none`, any account on this machine may do everything
    #[arg(long, value_name = "none|tokens", default_value = "tokens", hide_possible_values = true)]
    pub auth: Auth,
    /// The address that browsers use, behind a proxy. With https, cookies are marked Secure
    #[arg(long, value_name = "URL")]
    pub public_url: Option<Url>,
    /// For each user, at each replica
    #[arg(long, value_name = "N", default_value = "1200")]
    pub requests_per_minute: NonZeroU32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Auth {
    None,
    Tokens,
}

impl HttpSettings {
    pub fn is_off(&self) -> bool {
        self.http.as_deref() == Some("off")
    }
}
