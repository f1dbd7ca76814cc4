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
    #[command(flatten)]
    pub openid: OpenIdSettings,
}

#[derive(Clone, Default, Args)]
pub struct OpenIdSettings {
    /// Also sign people in at this OpenID Connect provider. The client's secret is BRIEFWIRE_OIDC_CLIENT_SECRET
    #[arg(long, value_name = "URL")]
    pub oidc_issuer: Option<String>,
    /// Briefwire's id at that provider
    #[arg(long, value_name = "ID")]
    pub oidc_client_id: Option<String>,
    /// Who may sign in there: email addresses, domains, or `*` for all whom it knows
    #[arg(long, value_name = "WHO", value_delimiter = ',')]
    pub oidc_allow: Vec<String>,
}

impl OpenIdSettings {
    pub fn check(&self) -> Result<(), &'static str> {
        match (&self.oidc_issuer, &self.oidc_client_id) {
            (Some(issuer), _) if Url::parse(issuer).is_err() => {
                Err("--oidc-issuer is no address; copy the provider's `issuer`")
            }
            (Some(_), None) => Err(
                "--oidc-issuer needs the id that the provider gave Briefwire; set --oidc-client-id",
            ),
            // A public provider knows everyone.
            (Some(_), _) if self.oidc_allow.is_empty() => {
                Err("--oidc-issuer needs to know who may sign in; set --oidc-allow to your domain")
            }
            _ => Ok(()),
        }
    }

    /// Some providers let people claim any address. Unless the operator trusts it wholly, it must have checked this one.
    pub fn allows(&self, email: &str, is_verified: Option<bool>) -> bool {
        let names_them = |who: &str| {
            who.eq_ignore_ascii_case(email)
                || email
                    .rsplit_once('@')
                    .is_some_and(|it| it.1.eq_ignore_ascii_case(who.trim_start_matches('@')))
        };
        self.oidc_allow.iter().map(|it| it.trim()).any(|who| {
            if who == "*" {
                is_verified != Some(false)
            } else {
                is_verified == Some(true) && names_them(who)
            }
        })
    }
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
