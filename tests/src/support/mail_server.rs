//! aiosmtpd, on loopback. It keeps each message as a file.

use std::path::PathBuf;

use mail_parser::{Message, MessageParser};
use tokio::process::{Child, Command};

use super::{Home, free_port, until};

pub struct MailServer {
    address: String,
    folder: PathBuf,
    child: Option<Child>,
}

impl MailServer {
    /// Makes it the mail server of every program that `home` starts from now on.
    pub async fn start(home: &mut Home) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        home.set("SMTP_URL", &format!("smtp://{address}"));
        home.set("BRIEFWIRE_EMAIL_FROM", "Briefwire <desk@firm.example>");
        let mut server = Self { address, folder: home.path("mail"), child: None };
        server.come_back().await;
        server
    }

    pub async fn go_down(&mut self) {
        self.child.take().unwrap().kill().await.unwrap();
    }

    pub async fn come_back(&mut self) {
        let mut command = Command::new("python3");
        command.args(["-m", "aiosmtpd", "-n", "-l", &self.address]);
        command.args(["-c", "aiosmtpd.handlers.Mailbox"]).arg(&self.folder);
        self.child = Some(command.kill_on_drop(true).spawn().unwrap());
        until("the mail server", async || std::net::TcpStream::connect(&self.address).is_ok())
            .await;
    }

    /// Oldest first.
    pub fn messages(&self) -> Vec<Message<'static>> {
        let files = std::fs::read_dir(self.folder.join("new")).into_iter().flatten();
        let mut files = Vec::from_iter(files.map(Result::unwrap));
        files.sort_by_key(|it| it.metadata().unwrap().modified().unwrap());
        let read = |file: &std::fs::DirEntry| {
            let bytes = std::fs::read(file.path()).unwrap();
            MessageParser::default().parse(&bytes).unwrap().into_owned()
        };
        files.iter().map(read).collect()
    }
}
