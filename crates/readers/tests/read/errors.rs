use std::io::Read;

use briefwire_domain::Limits;
use flate2::Compression;
use flate2::read::ZlibEncoder;

use crate::files::{docx, drawn, gzip, pdf, placed, stream, zip};

#[track_caller]
fn check(name: &str, bytes: &[u8], cause: &str) {
    let limits = Limits { max_document_bytes: 10_000, max_pages: 2, ..Limits::DEFAULT };
    let error = briefwire_readers::read(name, bytes, &limits).expect_err(name).to_string();
    assert!(error.contains(cause), "{name}: {error}");
}

#[test]
fn each_unreadable_file_names_its_cause() {
    let text = stream(&placed(&[(50, 60, "Sales rose.")]));
    let key = "ab".repeat(32);
    let locked = format!(
        "/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<01> <01>]"
    );
    let stream_name = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let locked_office: Vec<u8> = b"\xd0\xcf\x11\xe0".iter().copied().chain(stream_name).collect();
    let long = "a ".repeat(10_000);
    let mut bomb = b"%PDF-1.4\n1 0 obj\n<< /Filter /FlateDecode >>\nstream\n".to_vec();
    ZlibEncoder::new(long.as_bytes(), Compression::fast())
        .read_to_end(&mut bomb)
        .expect("memory takes any write");
    let cases: [(&str, Vec<u8>, &str); 20] = [
        ("bomb.pdf", bomb, "after decompression"),
        (
            "page.mhtml",
            b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=a\n\n".into(),
            "save it as HTML",
        ),
        ("form.txt", b"<SEC-DOCUMENT>\n<DOCUMENT><TEXT><PDF>".into(), "Download the main document"),
        ("nothing.pdf", Vec::new(), "empty"),
        ("app.html", b"<html><script>draw()</script></html>".into(), "empty"),
        ("blank.pdf", drawn(""), "empty"),
        ("scan.pdf", drawn("q 612 0 0 792 0 0 cm /Im1 Do Q"), "scanned"),
        ("locked.pdf", pdf(std::slice::from_ref(&text), &locked), "encrypted"),
        ("locked.docx", locked_office, "encrypted"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj\n<<".into(), "corrupt"),
        ("cut.docx", docx("")[..60].into(), "corrupt"),
        ("cut.gz", gzip(b"Sales rose in every region.")[..20].into(), "corrupt"),
        ("cut.json", br#"{"plans": [{"price": 1"#.into(), "corrupt"),
        ("logo.txt", b"\x89PNG\r\n".into(), "unsupported: this is an image"),
        ("files.zip", zip(&[("a.txt", "a")]), "unsupported: this is a ZIP archive"),
        ("program", (0..=255).collect(), "unsupported: this is binary data"),
        ("long.txt", long.clone().into(), "limit of 10000 bytes."),
        ("long.gz", gzip(long.as_bytes()), "after decompression"),
        ("long.docx", docx(&long), "after decompression"),
        ("long.pdf", pdf(&[text.clone(), text.clone(), text], ""), "3 pages, over the limit of 2"),
    ];
    for (name, bytes, cause) in cases {
        check(name, &bytes, cause);
    }
}

#[test]
fn a_small_file_of_countless_cells_is_refused() {
    let limits = Limits { max_document_bytes: 10_000_000, ..Limits::DEFAULT };
    for (name, file) in
        [("a.csv", "1,".repeat(1_100_000).into()), ("a.docx", docx(&"<a/>".repeat(1_100_000)))]
    {
        let error = briefwire_readers::read(name, &file, &limits).expect_err(name).to_string();
        assert!(error.contains("limit of 1000000 lines, cells and tags"), "{name}: {error}");
    }
}
