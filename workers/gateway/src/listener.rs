//! The socket, and all that is served on it.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use briefwire_bus::{Bus, BusError};
use briefwire_protocol::{ErrorCode, ErrorInfo};
use briefwire_runtime::settings::{SettingsError, WorkerSettings};
use futures::FutureExt;

use crate::access::{FORM_BYTES, Gateway};
use crate::guard::Guard;
use crate::problem::Problem;
use crate::settings::{Auth, HttpSettings};
use crate::sign_in::OperatorLogin;
use crate::{api, console, middleware};

const USUAL_PORT: u16 = 8420;
/// For the requests in hand at shutdown. A stream of events is then cut, and its client resumes it elsewhere.
const GRACE: Duration = Duration::from_secs(2);

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    settings: HttpSettings,
    /// Other machines may reach it.
    is_exposed: bool,
    operator: Option<Arc<OperatorLogin>>,
}

impl Listener {
    /// Refuses any address but loopback unless it asks for a sign-in. The operator's token is in `data_dir`.
    pub fn bind(settings: HttpSettings, data_dir: Option<&Path>) -> Result<Self, SettingsError> {
        let refuse = |problem: String| SettingsError(format!("--http: {problem}"));
        let addresses: Vec<SocketAddr> = match &settings.http {
            None => [USUAL_PORT, 0].map(|port| (Ipv4Addr::LOCALHOST, port).into()).into(),
            Some(text) => text
                .to_socket_addrs()
                .map_err(|error| {
                    refuse(format!("{error}; give an address such as 127.0.0.1:{USUAL_PORT}"))
                })?
                .collect(),
        };
        settings.openid.check().map_err(|problem| SettingsError(problem.to_owned()))?;
        let is_exposed =
            settings.public_url.is_some() || addresses.iter().any(|it| !it.ip().is_loopback());
        if is_exposed && settings.auth == Auth::None {
            return Err(refuse(
                "other machines could reach it with no login; leave out --auth none".to_owned(),
            ));
        }
        let bound =
            TcpListener::bind(&addresses[..]).and_then(|socket| Ok((socket.local_addr()?, socket)));
        let (address, socket) = bound.map_err(|error| {
            refuse(format!("cannot listen there ({error}); choose a free address"))
        })?;
        // A gateway on a read-only disk still serves those who have tokens of their own.
        let operator = (settings.auth == Auth::Tokens).then(|| OperatorLogin::open(data_dir));
        let operator = operator.transpose().unwrap_or_else(|error| {
            eprintln!(
                "The operator has no token: {error}. Make one with `briefwire token create`."
            );
            None
        });
        Ok(Self { socket, address, settings, is_exposed, operator: operator.map(Arc::new) })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    fn tell_how_to_sign_in(&self) {
        let Some(operator) = &self.operator else { return };
        let mut lines = String::new();
        // A server's output is its log, which others read who could then reach it.
        if !self.is_exposed {
            let link = format!("{}/login/link?code={}", self.url(), operator.new_code());
            lines += &format!("Sign in with this link, once and within an hour: {link}\n");
        }
        let file = operator.file.path().display();
        lines += &format!("Your token for the console and the API is in {file}\n");
        // A script may have stopped reading after the ready line.
        let _ = std::io::stdout().write_all(lines.as_bytes());
    }

    /// Prints how to sign in, and serves until `stop`. It may be called again with another bus.
    pub async fn serve(
        &self,
        bus: &Bus,
        settings: &WorkerSettings,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<(), BusError> {
        let broken = |error: std::io::Error| BusError::Request {
            action: "be served over HTTP",
            cause: error.into(),
        };
        let socket = self.socket.try_clone().and_then(|socket| {
            socket.set_nonblocking(true)?;
            tokio::net::TcpListener::from_std(socket)
        });
        let mut gateway = Gateway::new(bus, settings);
        let console = self.settings.public_url.as_ref().map_or(self.url(), ToString::to_string);
        (gateway.operator, gateway.console) =
            (self.operator.clone(), console.trim_end_matches('/').into());
        self.tell_how_to_sign_in();
        let most = usize::try_from(gateway.max_upload_bytes()).unwrap_or(usize::MAX);
        let routes = Router::new()
            .merge(api::routes(settings.workflows))
            .merge(console::routes(most))
            .fallback(async || {
                Problem::new(ErrorCode::NotFound, "there is nothing at this address", "check it")
            })
            .method_not_allowed_fallback(async || {
                let (cause, remedy) =
                    ("this address has no such method", "use one that the Allow header names");
                let info = ErrorInfo::new(ErrorCode::InvalidRequest, cause, remedy);
                Problem::with_status(StatusCode::METHOD_NOT_ALLOWED, None, info)
            })
            .layer(DefaultBodyLimit::max(FORM_BYTES as usize))
            .layer(from_fn_with_state(
                Arc::new(Guard::new(gateway, self.settings.clone())),
                middleware::check,
            ));
        let stop = stop.shared();
        let served = axum::serve(
            socket.map_err(broken)?,
            routes.into_make_service_with_connect_info::<SocketAddr>(),
        );
        tokio::select! {
            outcome = served.with_graceful_shutdown(stop.clone()) => outcome.map_err(broken),
            () = stop.then(|()| tokio::time::sleep(GRACE)) => Ok(()),
        }
    }
}

impl std::fmt::Display for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "gateway at {}", self.url())
    }
}
