//! A team's own rows on a battlecard. They are kept with the company, so every later landscape has them.

use briefwire_bus::{Bus, BusError};
use briefwire_domain::comparison::Battlecard;
use briefwire_domain::markdown::one_line;
use briefwire_domain::records;
use briefwire_protocol::{CardRow, CompanyFile, ErrorCode, ErrorInfo, slug};

use crate::{ClientError, StoredReport};

const USUAL_ROWS: [&str; 2] = ["Objections", "How we win"];
const MAX_ROWS: usize = 20;
const MAX_TITLE_CHARS: usize = 300;
const MAX_TEXT_CHARS: usize = 4_000;

records! {
    #[serde(deny_unknown_fields)]
    pub struct RowEdit {
        pub title: String,
        /// An empty one clears the row.
        pub text: String,
        /// The one that you have read, or 0 for a new row. If the row has changed since, nothing is written.
        pub revision: u32,
    }
}

pub fn find<'a>(report: &'a StoredReport, company: &str) -> Result<&'a Battlecard, ClientError> {
    report.battlecards.iter().find(|it| it.slug == slug(company)).ok_or_else(|| {
        let cause = format!("this result has no battlecard on {company}");
        let remedy =
            "name a competitor in a landscape that was given a profile of your own company";
        ClientError::Refused(ErrorInfo::new(ErrorCode::NotFound, cause, remedy))
    })
}

fn is_called(row: &CardRow, title: &str) -> bool {
    row.title.to_lowercase() == title.to_lowercase()
}

/// Those that its template names, written or not, and then any others that are written.
pub async fn rows(
    bus: &Bus,
    owner: Option<&str>,
    card: &Battlecard,
) -> Result<Vec<CardRow>, BusError> {
    let CompanyFile { card: mut written, .. } =
        bus.library_record(&CompanyFile::key(owner, &card.company)).await?;
    let titles = if card.team_rows.is_empty() {
        USUAL_ROWS.map(str::to_owned).into()
    } else {
        card.team_rows.clone()
    };
    let mut rows = Vec::from_iter(titles.into_iter().map(|title| {
        let known = written.extract_if(.., |it| is_called(it, &title)).next();
        known.unwrap_or(CardRow { title, ..CardRow::default() })
    }));
    rows.extend(written.into_iter().filter(|it| !it.text.is_empty()));
    Ok(rows)
}

pub async fn write(
    bus: &Bus,
    owner: Option<&str>,
    card: &Battlecard,
    (edit, by): (&RowEdit, &str),
) -> Result<(), ClientError> {
    let lines = Vec::from_iter(edit.text.lines().map(one_line).filter(|it| !it.is_empty()));
    let (title, text, at) = (one_line(&edit.title), lines.join("\n"), bus.now().await?);
    if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count())
        || text.chars().count() > MAX_TEXT_CHARS
    {
        return Err(ClientError::invalid(&format!(
            "the row has no title, or is too long; give a title of up to {MAX_TITLE_CHARS} characters, and a text of up to {MAX_TEXT_CHARS}"
        )));
    }
    let change = |file: &mut CompanyFile| {
        let at_place = file.card.iter().position(|it| is_called(it, &title));
        let old = at_place.map(|at| file.card.remove(at)).unwrap_or_default();
        if old.revision != edit.revision && !old.text.is_empty() && old.text != text {
            let cause =
                format!("{} has changed “{title}” since you read it", old.by.unwrap_or_default());
            let remedy = "read their words, add yours to them, and save again";
            return Err(ClientError::Refused(ErrorInfo::new(ErrorCode::Conflict, cause, remedy)));
        }
        if file.card.len() >= MAX_ROWS {
            file.card.retain(|it| !it.text.is_empty());
        }
        if file.card.len() >= MAX_ROWS {
            return Err(ClientError::invalid(&format!(
                "a battlecard may have {MAX_ROWS} rows of your own; clear one"
            )));
        }
        let row = CardRow {
            title: title.clone(),
            text: text.clone(),
            revision: old.revision + 1,
            by: Some(by.to_owned()),
            at: Some(at),
        };
        file.card.insert(at_place.unwrap_or(usize::MAX).min(file.card.len()), row);
        (file.name, file.owner) = (card.company.clone(), owner.map(str::to_owned));
        Ok(())
    };
    bus.change_library_record(&CompanyFile::key(owner, &card.company), change).await
}
