//! The slides as data.

use briefwire_domain::{ClaimId, records, scales};

scales! {
    SlideType { Title, ExecutiveSummary, SectionHeader, KeyFindings, Framework, DataVisualization, SwotMatrix, Recommendations, Appendix }
    /// Where an illustration goes.
    Scene { Cover, Recommendations }
}

records! {
    pub struct Presentation {
        pub title: String,
        pub subtitle: String,
        pub total_slides: usize,
        pub slides: Vec<SlideSpec>,
        pub color_scheme: ColorScheme,
    }

    pub struct SlideSpec {
        pub slide_number: usize,
        pub slide_type: SlideType,
        pub title: String,
        pub content: SlideContent,
        pub visual_description: Option<String>,
        pub speaker_notes: String,
        pub source_agents: Vec<String>,
        pub claims: Vec<ClaimId>,
    }

    #[derive(Default)]
    pub struct SlideContent {
        pub headline: Option<String>,
        pub body_points: Vec<String>,
        pub data_points: Vec<String>,
        pub quote: Option<String>,
        pub footer: String,
    }

    pub struct ColorScheme {
        pub primary: String,
        pub light: String,
        pub accent: String,
        pub dark_text: String,
        pub light_text: String,
    }
}
