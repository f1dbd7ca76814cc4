//! `brief.md`.

use briefwire_domain::markdown::escape;
use briefwire_domain::{Part, Section, SectionId, markdown};
use briefwire_protocol::Report;

use crate::outline::{self, ClaimLedger, Reference};

pub fn render(brief: &Report) -> String {
    let prose = |parts: &[Part]| markdown::render_as(parts, &brief.draft.claims, |it| it.signed());
    let chapter = |it: &Section| [format!("## {}", escape(&it.title)), prose(&it.parts)];
    let caveats = brief.caveats.iter().map(|caveat| format!("> **Caveat.** {}", escape(caveat)));
    let mut blocks: Vec<_> = caveats.collect();
    blocks.push(format!("# {}", escape(&outline::title(brief))));
    blocks.extend(brief.question.iter().map(|question| format!("**{}**", escape(question))));
    blocks.push(escape(&outline::head(brief).join(" · ")));
    blocks.extend(outline::body(brief).into_iter().flat_map(chapter));

    let appendix = outline::appendix(brief, ClaimLedger::LeftOut);
    blocks.push(format!("## {}\n\n### {}", SectionId::Appendix.title(), outline::SOURCES));
    blocks.push(appendix.references.iter().map(reference).collect::<Vec<_>>().join("\n"));
    blocks.push(prose(&appendix.parts));
    blocks.extend(outline::closing(brief).into_iter().flat_map(chapter));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn reference(source: &Reference) -> String {
    let title = match &source.link {
        // Parsing has encoded the spaces and angle brackets that would end the address.
        Some(url) => {
            format!("[{}](<{}>)", escape(&source.title), url.as_str().replace('\\', "%5C"))
        }
        None => escape(&source.title),
    };
    let name = source.name.as_ref().map(|name| format!(" · {}", escape(name))).unwrap_or_default();
    let Reference { number, description, text_path, .. } = source;
    format!("{number}. {title} · {description}{name} · [stored text]({text_path})")
}
