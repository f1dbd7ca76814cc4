//! Sending a report by email.

use mail_parser::MimeHeaders;

use crate::support::{Home, MailServer};

#[tokio::test]
async fn smtp_carries_a_report_with_its_slides_and_a_note_stays_text() {
    let mut home = Home::new().await;
    home.delivered(&["--id", "r"]).await;
    home.run(&["email", "r", "bo@firm.example"]).await.complains("SMTP_URL");
    let mut server = MailServer::start(&mut home).await;
    home.set("BRIEFWIRE_EMAIL_DOMAIN", "firm.example");
    home.run(&["email", "r", "bo@rival.example"]).await.refuses("use an address at firm.example");
    let note = "Für Montag <b>\r\n.\r\nBcc: cy@firm.example";
    let send = ["email", "r", "bo@firm.example; di@firm.example", "--note", note, "--by", "Ana"];
    home.run(&send).await.exits(0);

    let [message] = &server.messages()[..] else { panic!("there is not one message") };
    assert_eq!(
        message.header("X-RcptTo").unwrap().as_text(),
        Some("bo@firm.example, di@firm.example")
    );
    assert!(message.subject().unwrap().contains("Dunmarrick"));
    let text = message.body_text(0).unwrap();
    assert!(text.starts_with("Ana has sent you") && text.contains("Für Montag <b>"), "{text}");
    assert!(text.contains("$214.6 million") && text.contains("Bcc: cy@"), "{text}");
    let names = Vec::from_iter(message.attachments().map(|it| it.attachment_name().unwrap()));
    assert_eq!(names, ["brief.pdf", "slides.pptx"]);
    assert!(
        message.attachment(0).unwrap().contents()
            == std::fs::read(home.path("out/brief.pdf")).unwrap()
    );

    home.run(&["remark", "r", "We met them.", "--out", "v2"]).await.exits(0);
    home.run(&send).await.refuses("the run r-v2");
    let send = ["email", "r-v2", "bo@firm.example"];
    server.go_down().await;
    home.run(&send).await.complains("did not take it");
}
