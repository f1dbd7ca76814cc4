//! A digest as a page, as text and as an Atom feed. It links to the console, and names no command.

use briefwire_domain::markdown::one_line;
use briefwire_domain::word;
use briefwire_protocol::{Change, Digest, DigestEntry, RemoveHints, Stated};
use briefwire_text::wording::{capitalised, list};
use chrono::{DateTime, Utc};
use minijinja::{Environment, Value, context};

use crate::values;

/// These keep it to a page. The console has the rest.
const MOST_IN_FULL: usize = 20;
const MOST_IN_BRIEF: usize = 15;
const MOST_NAMED: usize = 20;
const MOST_IN_A_CHAT: usize = 8;
const MOST_IN_A_FEED: usize = 200;
const QUOTE_CHARS: usize = 280;

pub struct View<'a> {
    pub digest: &'a Digest,
    /// Its address.
    pub console: &'a str,
    /// It has only urgent changes, and says nothing of the rest.
    pub is_alert: bool,
}

fn day(time: DateTime<Utc>) -> String {
    time.format("%-d %B %Y").to_string()
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn label(change: &Change) -> String {
    let category = change.category.map(|it| capitalised(&word(&it)));
    let mention = change.mentions_us.then(|| "Names us".to_owned());
    Vec::from_iter(mention.into_iter().chain(category)).join(" · ")
}

fn in_a_line(quote: &str) -> String {
    one_line(&quote.replace("\n\n", " · "))
}

fn side(name: &str, Stated { quote, source, date, .. }: &Stated) -> Value {
    let whole = in_a_line(quote);
    let quote = String::from_iter(whole.chars().take(QUOTE_CHARS));
    let quote = if quote.len() < whole.len() { quote + "…" } else { quote };
    let link = Some(source).filter(|it| it.starts_with("https://") || it.starts_with("http://"));
    let shown = source.split_once("://").map_or(&source[..], |it| it.1).trim_end_matches('/');
    context! { name, quote, source => shown, link => link.map(String::as_str), date => date.map(|it| it.format("%-d %b %Y").to_string()) }
}

impl View<'_> {
    pub fn link(&self) -> String {
        format!("{}/watchlist/digest", self.console)
    }

    fn link_to(&self, entry: &DigestEntry) -> String {
        format!("{}/watchlist/{}#{}-{}", self.console, entry.watch, entry.run_id, entry.number)
    }

    pub fn title(&self) -> String {
        let mut companies = Vec::new();
        for entry in self.digest.entries.iter().filter(|it| it.change.material) {
            let name = one_line(&entry.change.company);
            companies.extend((!companies.contains(&name)).then_some(name));
        }
        let count = self.digest.entries.iter().filter(|it| it.change.material).count();
        let whose = if companies.len() > 3 {
            format!("{} companies", companies.len())
        } else {
            list(&companies)
        };
        match count {
            0 => "Watchlist: no material change".to_owned(),
            _ => format!(
                "{}: {} at {whose}",
                if self.is_alert { "Urgent" } else { "Watchlist" },
                counted(count, "material change", "material changes")
            ),
        }
    }

    fn period(&self) -> String {
        format!("From {} to {}", day(self.digest.since), day(self.digest.until))
    }

    /// Those in full, those in a line, and how many more there are.
    fn parts(&self, most: usize) -> (&[DigestEntry], &[DigestEntry], usize) {
        let all = &self.digest.entries;
        let (full, rest) =
            all.split_at(all.iter().take(most).take_while(|it| it.change.material).count());
        let (brief, more) =
            rest.split_at(rest.len().min(if most < MOST_IN_FULL { 0 } else { MOST_IN_BRIEF }));
        (full, brief, more.len())
    }

    /// What was checked, and then each thing that was not.
    fn coverage(&self) -> Vec<String> {
        let Digest { since, companies, entries, .. } = self.digest;
        let (mut sources, mut checked, mut quiet, mut gaps) = (0, 0, Vec::new(), Vec::new());
        for it in companies.iter().filter(|_| !self.is_alert) {
            let name = one_line(&it.company);
            match it.last.as_ref().filter(|it| it.at > *since) {
                None => gaps.push(format!("{name} was not checked in this time.")),
                Some(last)
                    if last.checked == 0
                        && last.unchecked.is_empty()
                        && last.outcome.contains(": ") =>
                {
                    gaps.push(format!(
                        "{name} could not be checked ({}).",
                        last.outcome.clone().for_users()
                    ));
                }
                Some(last) => {
                    (sources, checked) =
                        (sources + last.checked, checked + usize::from(last.checked > 0));
                    let is_quiet =
                        last.checked > 0 && entries.iter().all(|entry| entry.watch != it.watch);
                    quiet.extend(is_quiet.then(|| {
                        format!("{name} ({})", counted(last.checked, "source", "sources"))
                    }));
                    let gap = |it: &briefwire_protocol::Unchecked| {
                        format!(
                            "Could not check {} ({name}): {}.",
                            it.source,
                            it.cause.clone().for_users()
                        )
                    };
                    gaps.extend(last.unchecked.iter().map(gap));
                }
            }
        }
        let cut = |mut all: Vec<String>, words: &str| {
            let more = all.len().saturating_sub(MOST_NAMED);
            all.truncate(MOST_NAMED);
            all.extend((more > 0).then(|| words.replace("{}", &more.to_string())));
            all
        };
        let read = (!self.is_alert).then(|| {
            format!(
                "The latest checks covered {} of {}.",
                counted(sources, "source", "sources"),
                counted(checked, "company", "companies")
            )
        });
        let quiet = (!quiet.is_empty())
            .then(|| format!("Nothing to report at {}.", list(&cut(quiet, "{} more"))));
        read.into_iter().chain(quiet).chain(cut(gaps, "{} more could not be checked.")).collect()
    }

    /// A chat gets no quotes, and fewer changes.
    pub fn text(&self, has_quotes: bool) -> String {
        let (full, brief, more) =
            self.parts(if has_quotes { MOST_IN_FULL } else { MOST_IN_A_CHAT });
        let mut blocks =
            vec![format!("{}\n{}. See it all at {}", self.title(), self.period(), self.link())];
        for (DigestEntry { change, .. }, number) in full.iter().zip(1..) {
            let head = format!(
                "{number}. {} ({}). {}",
                one_line(&change.company),
                label(change),
                change.summary
            );
            let why =
                change.why.iter().map(|it| format!("Why it matters, in a model's judgement: {it}"));
            let lines = why.chain(change.quotes().into_iter().filter(|_| has_quotes));
            blocks.push(head + &String::from_iter(lines.map(|it| format!("\n   {it}"))));
        }
        let line = |it: &DigestEntry| {
            let source = it
                .change
                .after
                .iter()
                .chain(&it.change.before)
                .next()
                .map(|it| format!(" ({})", it.source));
            format!(
                "\n- {}. {}{}",
                one_line(&it.change.company),
                it.change.summary,
                source.unwrap_or_default()
            )
        };
        blocks.extend(
            (!brief.is_empty())
                .then(|| format!("Also{}", String::from_iter(brief.iter().map(line)))),
        );
        blocks.extend((more > 0).then(|| format!("The console has {more} more.")));
        blocks.extend(Some(self.coverage().join("\n")).filter(|it| !it.is_empty()));
        blocks.join("\n\n")
    }

    fn entry(&self, entry: &DigestEntry) -> Value {
        let DigestEntry { change, at, run_id, number, .. } = entry;
        let sides = [("Before", &change.before), ("After", &change.after)];
        context! {
            company => one_line(&change.company), label => label(change), summary => change.summary.as_str(), why => change.why.as_deref(),
            link => self.link_to(entry),
            is_quoted => sides.iter().flat_map(|it| it.1).all(|it| change.summary.contains(&in_a_line(&it.quote))),
            id => format!("{run_id}:{number}"), at => at.to_rfc3339(),
            sides => values::list(sides.into_iter().filter_map(|(name, it)| Some(side(name, it.as_ref()?)))),
        }
    }

    /// What a page shows.
    pub fn content(&self) -> Value {
        let (full, brief, more) = self.parts(MOST_IN_FULL);
        let [full, brief] =
            [full, brief].map(|all| values::list(all.iter().map(|it| self.entry(it))));
        context! { title => self.title(), period => self.period(), link => self.link(), full, brief, more, coverage => self.coverage() }
    }

    /// Its styles stand in its elements, as mail programs want.
    pub fn html(&self) -> Result<String, minijinja::Error> {
        Environment::new().render_named_str(
            "digest.html",
            include_str!("../templates/digest.html"),
            self.content(),
        )
    }

    /// `id` names the feed for good.
    pub fn atom(&self, id: &str) -> Result<String, minijinja::Error> {
        let mut newest = Vec::from_iter(self.digest.entries.iter().filter(|it| it.change.material));
        newest.sort_by_key(|it| std::cmp::Reverse(it.at));
        let updated = newest.first().map_or(self.digest.until, |it| it.at).to_rfc3339();
        let entries =
            values::list(newest.into_iter().take(MOST_IN_A_FEED).map(|it| self.entry(it)));
        let content = context! { id, updated, entries, link => self.link() };
        let feed = Environment::new().render_named_str(
            "digest.xml",
            include_str!("../templates/digest.xml"),
            content,
        )?;
        // XML has no way to write these.
        Ok(feed.replace(
            |it: char| it.is_control() && it != '\n' || matches!(it, '\u{fffe}' | '\u{ffff}'),
            " ",
        ))
    }
}
