//! Recognising a board in a page's links, frames and scripts.

use std::sync::LazyLock;

use regex::Regex;

use crate::Service;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vendor {
    Greenhouse,
    Lever,
    LeverEurope,
    Ashby,
}

impl Vendor {
    pub fn service(self) -> Service {
        match self {
            Self::Greenhouse => Service::Greenhouse,
            Self::Lever | Self::LeverEurope => Service::Lever,
            Self::Ashby => Service::Ashby,
        }
    }

    /// Where people read its boards.
    pub fn host(self) -> &'static str {
        match self {
            Self::Greenhouse => "job-boards.greenhouse.io",
            Self::Lever => "jobs.lever.co",
            Self::LeverEurope => "jobs.eu.lever.co",
            Self::Ashby => "jobs.ashbyhq.com",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    pub vendor: Vendor,
    /// As it stands in an address.
    pub name: String,
}

/// What stands before a board's name.
const SIGNS: [(Vendor, &str); 6] = [
    (
        Vendor::Greenhouse,
        r#"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/(?:embed/[\w/]+\?(?:[^\s"'<>]*?[&;])?for=)?"#,
    ),
    (Vendor::Greenhouse, r"(?:boards-)?api(?:\.eu)?\.greenhouse\.io/v1/boards/"),
    (Vendor::Lever, r"jobs\.lever\.co/|api\.lever\.co/v0/postings/"),
    (Vendor::Lever, r#"leverJobsOptions\s*=\s*\{[^}]*?accountName["']?\s*:\s*["']"#),
    (Vendor::LeverEurope, r"jobs\.eu\.lever\.co/|api\.eu\.lever\.co/v0/postings/"),
    (Vendor::Ashby, r"jobs\.ashbyhq\.com/|api\.ashbyhq\.com/posting-api/job-board/"),
];

static PATTERNS: LazyLock<[(Vendor, Regex); 6]> = LazyLock::new(|| {
    SIGNS.map(|(vendor, sign)| {
        let pattern = format!(r"(?-u:\b)(?:{sign})([A-Za-z0-9](?:[A-Za-z0-9_.-]|%20)*)");
        (vendor, Regex::new(&pattern).expect("the pattern is valid"))
    })
});

impl Board {
    /// Each board that the text names, once.
    pub fn named_in(text: &str) -> Vec<Self> {
        // Scripts escape the slashes of an address.
        let text = text.replace("\\/", "/").replace("\\u002F", "/");
        let mut boards = Vec::new();
        for (vendor, pattern) in &*PATTERNS {
            let names = pattern.captures_iter(&text).filter_map(|found| found.get(1));
            let names = names.map(|name| name.as_str().trim_end_matches('.'));
            let names = names.filter(|name| !matches!(*name, "embed" | "api") && name.len() < 100);
            boards.extend(names.map(|name| Self { vendor: *vendor, name: name.to_owned() }));
        }
        boards.sort();
        boards.dedup();
        boards
    }

    pub fn url(&self) -> String {
        format!("https://{}/{}", self.vendor.host(), self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_found_in_links_frames_and_scripts() {
        use Vendor::*;
        for (text, vendor) in [
            (r#"<a href="https://boards.greenhouse.io/Orla-1/jobs/7">"#, Greenhouse),
            (r#"src="//boards.greenhouse.io/embed/job_board/js?for=Orla-1""#, Greenhouse),
            ("job-boards.eu.greenhouse.io/embed/job_app?token=7&amp;for=Orla-1&b=2", Greenhouse),
            ("fetch('https://boards-api.greenhouse.io/v1/boards/Orla-1/jobs')", Greenhouse),
            (r#"{"url":"https:\/\/jobs.lever.co\/Orla-1\/7"}"#, Lever),
            ("window.leverJobsOptions = {accountName: 'Orla-1', includeCss: true}", Lever),
            ("See jobs.eu.lever.co/Orla-1.", LeverEurope),
            ("https://jobs.ashbyhq.com/Orla-1/embed?version=2 jobs.ashbyhq.com/Orla-1/7", Ashby),
        ] {
            assert_eq!(Board::named_in(text), [Board { vendor, name: "Orla-1".into() }], "{text}");
        }
        let none = "boards.greenhouse.io/embed/job_board?for=${name} www.lever.co/about jobs.lever.co/../a";
        assert_eq!(Board::named_in(none), []);
    }
}
