//! Headless Chromium, by chromedriver. It can resolve no name, so it reaches only loopback.

use std::path::PathBuf;
use std::process::Stdio;

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::support::{PATIENCE, soon, until};

const WIDTHS: [(&str, u32); 2] = [("phone", 375), ("desk", 1280)];

pub struct Browser {
    client: Client,
    url: String,
    _driver: Driver,
}

/// It takes its browser with it when dropped.
struct Driver {
    child: Child,
    _profile: TempDir,
}

impl Drop for Driver {
    fn drop(&mut self) {
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id as i32)) {
            _ = kill_process_group(group, Signal::KILL);
        }
    }
}

/// A command of Chromium's own, which WebDriver lacks.
#[derive(Debug)]
struct DevTools(&'static str, Value);

impl fantoccini::wd::WebDriverCompatibleCommand for DevTools {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (reqwest::Method, Option<String>) {
        (reqwest::Method::POST, Some(json!({"cmd": self.0, "params": self.1}).to_string()))
    }
}

impl Browser {
    pub async fn at(url: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("HOME", profile.path()).env("TMPDIR", profile.path());
        let child = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = child.expect("scripts/get-chromium gets chromedriver");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let port = loop {
            let line = soon("chromedriver", lines.next_line())
                .await
                .unwrap()
                .expect("chromedriver has ended");
            if let Some((_, port)) = line.split_once("successfully on port ") {
                break port.trim_end_matches('.').to_owned();
            }
        };
        child.stdout = Some(lines.into_inner().into_inner());
        let driver = Driver { child, _profile: profile };
        let mut options = json!({"args": [
            "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server", "--hide-scrollbars",
            "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]});
        let path = std::env::var_os("PATH").unwrap();
        if let Some(binary) =
            std::env::split_paths(&path).map(|it| it.join("chromium")).find(|it| it.exists())
        {
            options["binary"] = json!(binary);
        }
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities([("goog:chromeOptions".to_owned(), options)].into_iter().collect())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        let browser = Self { client, url: url.to_owned(), _driver: driver };
        browser.resize(1280, 900).await;
        browser
    }

    async fn resize(&self, width: u32, height: u64) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.client
            .issue_cmd(DevTools("Emulation.setDeviceMetricsOverride", metrics))
            .await
            .unwrap();
    }

    pub async fn go(&self, path: &str) {
        self.client.goto(&format!("{}{path}", self.url)).await.unwrap();
    }

    pub async fn path(&self) -> String {
        self.client.current_url().await.unwrap().path().to_owned()
    }

    /// Null while a page is loading.
    pub async fn value(&self, expression: &str) -> Value {
        self.client.execute(&format!("return {expression}"), Vec::new()).await.unwrap_or_default()
    }

    /// Waits until the page shows them.
    pub async fn sees(&self, words: &str) {
        let text = async || {
            self.value("document.readyState === 'complete' && document.body.innerText").await
        };
        let shown = async {
            while !text()
                .await
                .as_str()
                .is_some_and(|it| it.to_lowercase().contains(&words.to_lowercase()))
            {
                tokio::time::sleep(std::time::Duration::from_millis(150)).await;
            }
        };
        if tokio::time::timeout(PATIENCE, shown).await.is_err() {
            panic!("no {words:?} in:\n{}", text().await.as_str().unwrap_or_default());
        }
    }

    async fn find(&self, locator: Locator<'_>) -> Element {
        self.client.wait().at_most(PATIENCE).for_element(locator).await.unwrap()
    }

    /// Into a file input, `text` is paths, one on each line.
    pub async fn fill(&self, name: &str, text: &str) {
        self.find(Locator::Css(&format!("[name='{name}']"))).await.send_keys(text).await.unwrap();
    }

    pub async fn click(&self, selector: &str) {
        self.find(Locator::Css(selector)).await.click().await.unwrap();
    }

    /// Presses the button or follows the link with this text, and waits for the next page.
    pub async fn press(&self, label: &str) {
        let path = format!("//*[self::button or self::a][normalize-space() = \"{label}\"]");
        self.value("window.isOld = true").await;
        // A live page may replace it between finding and clicking.
        until(label, async || self.find(Locator::XPath(&path)).await.click().await.is_ok()).await;
        until(label, async || {
            self.value("!window.isOld && document.readyState === 'complete'").await == true
        })
        .await;
    }

    /// To whatever has the focus.
    pub async fn keys(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let actions = strokes.fold(KeyActions::new("keyboard".to_owned()), KeyActions::then);
        self.client.perform_actions(actions).await.unwrap();
    }

    /// Checks that the page fits each width, names each field and loads nothing from elsewhere.
    /// With `BRIEFWIRE_TEST_SCREENSHOTS`, it leaves pictures in that folder.
    pub async fn inspect(&self, name: &str) {
        let unnamed = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]\
            .filter(it => !it.labels.length && !it.ariaLabel).map(it => it.name)";
        let foreign = "performance.getEntriesByType('resource').map(it => it.name).filter(it => !it.startsWith(location.origin))";
        assert_eq!(self.value(unnamed).await, json!([]), "{name}");
        assert_eq!(self.value(foreign).await, json!([]), "{name}");
        for (device, width) in WIDTHS {
            self.resize(width, 900).await;
            if let Some(folder) = std::env::var_os("BRIEFWIRE_TEST_SCREENSHOTS").map(PathBuf::from)
            {
                let height = self.value("document.querySelector('dialog[open]') ? 900 : document.documentElement.scrollHeight").await;
                self.resize(width, height.as_u64().unwrap().min(4000)).await;
                std::fs::write(
                    folder.join(format!("{name}-{device}.png")),
                    self.client.screenshot().await.unwrap(),
                )
                .unwrap();
                self.resize(width, 900).await;
            }
            let page_width = self.value("document.documentElement.scrollWidth").await;
            assert_eq!(page_width, width, "{name} is too wide");
        }
    }
}
