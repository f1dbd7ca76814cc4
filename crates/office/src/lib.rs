//! PowerPoint and Word files as packages of parts, and the look that a user's own file gives a result.
//! It takes masters, styles and letterheads from such a file, and never its content.
//! Start with [`Package`] and [`HouseStyle`].

mod letterhead;
mod master;
mod package;
mod theme;
mod xml;

pub use letterhead::Letterhead;
pub use master::{Area, Layout, Master};
pub use package::Package;
pub use theme::Theme;

const MAX_UNPACKED_BYTES: u64 = 50 << 20;

#[derive(Default)]
pub struct HouseStyle {
    pub master: Option<Master>,
    pub letterhead: Option<Letterhead>,
}

impl HouseStyle {
    /// Takes a `.pptx`, `.potx`, `.docx` or `.dotx`. The error is "cause; remedy".
    pub fn add(&mut self, file: &[u8]) -> Result<(), String> {
        let mut read = || {
            let package = Package::read(file, MAX_UNPACKED_BYTES)?;
            let main = package.linked("", "officeDocument").next().ok_or("it has no content")?;
            match package.xml(main)?.root_name() {
                "presentation" => self.master = Some(Master::of(&package, main)?),
                "document" => self.letterhead = Some(Letterhead::of(&package, main)?),
                _ => return Err("it is another kind of Office file".to_owned()),
            }
            Ok(())
        };
        read().map_err(|cause| {
            format!(
                "{cause}; give a .pptx or .docx file of up to {} MiB, with no password",
                MAX_UNPACKED_BYTES >> 20
            )
        })
    }
}
