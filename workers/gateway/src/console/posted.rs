//! A form as it arrives. It cannot be had without its session's CSRF token.

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use briefwire_client::folder;
use briefwire_domain::sha256;
use briefwire_protocol::{BlobRef, ErrorCode, Shared};

use crate::access::{Access, FORM_BYTES, Given, Named, ShareRequest};
use crate::guard::text;
use crate::problem::Problem;

pub struct PostedForm {
    pub access: Access,
    pub fields: Vec<(String, String)>,
    pub files: Vec<File>,
}

pub struct File {
    pub field: String,
    /// With its folders, if a folder was chosen.
    pub name: String,
    pub bytes: Bytes,
}

impl File {
    /// False for what a system leaves in a folder.
    pub fn is_wanted(&self) -> bool {
        !self.name.split('/').any(folder::is_clutter)
    }
}

impl<S: Send + Sync> FromRequest<S> for PostedForm {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let access = Access::of(request.extensions())?;
        let most = access.gateway.max_upload_bytes();
        // Half of what a folder holds may be no document.
        let most_parts = access.gateway.limits.max_documents.saturating_mul(2).max(100);
        let refuse = |status: StatusCode| match status {
            StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(most),
            _ => Problem::new(
                ErrorCode::InvalidRequest,
                "the form did not arrive whole",
                "go back, and send it again",
            ),
        };
        let mut posted = Self { access, fields: Vec::new(), files: Vec::new() };
        if text(request.headers(), header::CONTENT_TYPE)
            .is_some_and(|it| it.starts_with("multipart/"))
        {
            let mut parts =
                Multipart::from_request(request, state).await.map_err(|it| refuse(it.status()))?;
            while let Some(part) = parts.next_field().await.map_err(|it| refuse(it.status()))? {
                let (field, name) = (
                    part.name().unwrap_or_default().to_owned(),
                    part.file_name().map(str::to_owned),
                );
                if posted.fields.len() + posted.files.len() > most_parts {
                    return Err(Problem::invalid("documents", "there are too many; choose fewer"));
                }
                let bytes = part.bytes().await.map_err(|it| refuse(it.status()))?;
                match name {
                    // A browser sends an input with no file chosen too.
                    Some(name) if name.is_empty() => {}
                    Some(name) => {
                        posted.files.push(File { field, name: name.replace("%22", "\""), bytes })
                    }
                    None => {
                        posted.fields.push((field, String::from_utf8_lossy(&bytes).into_owned()))
                    }
                }
            }
        } else {
            let body = axum::body::to_bytes(request.into_body(), FORM_BYTES as usize).await;
            let body = body.map_err(|_| Problem::too_large(FORM_BYTES))?;
            posted.fields = url::form_urlencoded::parse(&body).into_owned().collect();
        }
        // Hashed, so that the time taken tells nothing of the token.
        let wanted = posted.access.viewer.csrf();
        if wanted.is_some_and(|wanted| Some(sha256(wanted)) != posted.get("csrf").map(sha256)) {
            let cause = "the form is from another session";
            let remedy = "go back, reload it, and send it again";
            return Err(Problem::new(ErrorCode::NotAllowed, cause, remedy));
        }
        Ok(posted)
    }
}

impl PostedForm {
    /// Those that are not blank.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.fields
            .iter()
            .filter(move |(field, _)| field == name)
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }

    /// Does what the form of `parts.sharing` asks.
    pub async fn share(&self, what: Shared) -> Result<(), Problem> {
        let name = self.get("name").unwrap_or_default().to_owned();
        let with =
            if self.get("kind") == Some("team") { Named::Team(name) } else { Named::User(name) };
        let access = match self.get("access") {
            Some("edit") => Given::Edit,
            Some("read") => Given::Read,
            _ => Given::None,
        };
        self.access.share(ShareRequest { what, with, access }).await.map(drop)
    }

    /// A browser forgets the files of a form that is shown again. So they are stored, and each is given
    /// with the value of a `kept` field that stands for it. None if they cannot be stored.
    pub async fn keep_files(&self) -> Option<Vec<(&str, String)>> {
        let mut kept = Vec::new();
        for File { field, name, bytes } in &self.files {
            let blob = self.access.upload(bytes).await.ok()?;
            kept.push((name.as_str(), serde_json::json!((field, name, blob)).to_string()));
        }
        Some(kept)
    }

    /// Takes the kept files in as if they had been chosen again, unless another was chosen in their place.
    pub async fn take_kept_files(&mut self) -> Result<(), Problem> {
        let kept = Vec::from_iter(
            self.all("kept")
                .filter_map(|it| serde_json::from_str::<(String, String, BlobRef)>(it).ok()),
        );
        let (chosen, mut room) = (self.files.len(), self.access.gateway.max_upload_bytes());
        for (field, name, blob) in kept {
            if !self.files[..chosen]
                .iter()
                .any(|it| it.field == field && (field != "documents" || it.name == name))
            {
                let bytes = Bytes::from(self.access.uploaded(&blob).await?);
                room = room
                    .checked_sub(bytes.len() as u64)
                    .ok_or_else(|| Problem::too_large(self.access.gateway.max_upload_bytes()))?;
                self.files.push(File { field, name, bytes });
            }
        }
        Ok(())
    }

    /// To fill the form in again.
    pub fn typed(&self) -> std::collections::BTreeMap<&str, &str> {
        self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }
}
