//! A report as a reply for an issue or a ticket.

use super::inert::{code, fence, link, markdown};
use super::wording::{self, Detail, LIST_LIMIT};
use super::wrap;
use crate::{Finding, Impact, Remedy, Report, Shell};

/// Wide enough that a log line stays one line, and bounded so that a reply stays short.
const EXCERPT_WIDTH: usize = 400;
const EXCERPT_ROWS: usize = 12;

impl Report {
    /// The report as a reply for an issue or a ticket, in CommonMark. It ends in a line feed.
    ///
    /// Text from a log cannot close a fence, or become a link, a mention, an issue reference, an
    /// emoji, mathematics or HTML. The only links are the references of remedies. Call
    /// [`redacted`](Self::redacted) first if the reply will be public.
    ///
    /// ```
    /// let reply = tensordiag::diagnose("ModuleNotFoundError: No module named 'cv2'").to_markdown();
    /// assert!(reply.contains("`module-missing`"));
    /// ```
    pub fn to_markdown(&self) -> String {
        let mut reply = Reply { report: self, blocks: Vec::new() };
        if self.findings.is_empty() {
            reply.verdict();
        }
        for (index, finding) in self.findings.iter().take(LIST_LIMIT).enumerate() {
            reply.finding(finding, if index == 0 { Detail::Full } else { Detail::Brief });
        }
        reply.blocks.extend(wording::further_findings(self).map(|further| markdown(&further)));
        reply.unrecognized();
        reply.footer();
        reply.blocks.join("\n\n") + "\n"
    }
}

/// Blocks of Markdown. Fences stand only at the top level, where no indentation can end them.
struct Reply<'a> {
    report: &'a Report,
    blocks: Vec<String>,
}

impl Reply<'_> {
    fn paragraph(&mut self, text: &str) {
        self.blocks.extend(Some(markdown(text)).filter(|text| !text.is_empty()));
    }

    fn labelled(&mut self, label: &str, text: &str) {
        self.blocks.push(format!("**{label}:** {}", markdown(text)));
    }

    fn list(&mut self, items: impl Iterator<Item = String>) {
        let items: Vec<_> = items.map(|item| format!("- {item}")).collect();
        self.blocks.extend(Some(items.join("\n")).filter(|list| !list.is_empty()));
    }

    fn verdict(&mut self) {
        let (word, sentence) = wording::verdict(self.report);
        let source = self.report.source.as_deref().map(|source| format!(" for {}", code(source)));
        self.blocks.push(format!("### Outcome{}: {word}", source.unwrap_or_default()));
        self.paragraph(sentence);
    }

    fn finding(&mut self, finding: &Finding, detail: Detail) {
        let kind = match (detail, finding.impact) {
            (Detail::Brief, Impact::Fatal) => "Another failure",
            (_, Impact::Fatal) => "Cause of the failure",
            (_, Impact::Degraded) => "The run was degraded",
        };
        let confidence = wording::doubt(finding);
        self.blocks.push(format!("### {kind}: {}{confidence}", code(&wording::name(&finding.diagnosis))));
        self.paragraph(&finding.summary);

        let excerpts = wording::evidence(finding, detail).into_iter().map(|evidence| {
            let source = evidence.source.as_deref().or(self.report.source.as_deref());
            let span = evidence.span;
            let place = wording::place(source, span.map(|span| span.line), span.and_then(|span| span.cell));
            let heading = [place, wording::label(evidence)].join(": ");
            // Line breaks in a name would let it pose as an excerpt.
            format!("# {}\n{}", super::inert::line(heading.trim_start_matches(": ")), excerpt(&evidence.text))
        });
        let excerpts = excerpts.collect::<Vec<_>>().join("\n");
        self.blocks.extend((!excerpts.is_empty()).then(|| fence("text", &excerpts)));
        self.paragraph(&wording::notes(finding, Some(self.report), detail).join(" "));

        let Some((first, others)) = finding.remedies.split_first() else { return };
        if detail == Detail::Brief {
            self.labelled("Try first", &wording::title(first));
            return self.code(first);
        }
        self.remedy(first);
        if !others.is_empty() {
            self.blocks.push("**If that does not help:**".to_owned());
            self.list(others.iter().map(|remedy| markdown(&format!("{}. {}", wording::title(remedy), remedy.why))));
        }
    }

    fn remedy(&mut self, remedy: &Remedy) {
        self.labelled("Try first", &remedy.title);
        self.paragraph(&remedy.why);
        self.code(remedy);
        self.paragraph(&wording::cautions(remedy).join(" "));
        if let Some(verify) = &remedy.verify {
            self.labelled("To verify", verify);
        }
        if !remedy.references.is_empty() {
            let links: Vec<_> = remedy.references.iter().map(|reference| link(reference)).collect();
            self.blocks.push(format!("**See:** {}", links.join(", ")));
        }
    }

    fn code(&mut self, remedy: &Remedy) {
        if !remedy.commands.is_empty() {
            let language = if remedy.shell == Shell::Powershell { "powershell" } else { "sh" };
            self.blocks.push(fence(language, &remedy.commands.join("\n")));
        }
        self.blocks.extend(remedy.python.as_deref().map(|python| fence("python", python)));
    }

    fn unrecognized(&mut self) {
        let lines = &self.report.unrecognized;
        if lines.is_empty() {
            return;
        }
        self.labelled("Unrecognised", &wording::unrecognized_heading(lines, LIST_LIMIT));
        let rows = lines.iter().take(LIST_LIMIT).map(|line| {
            let number = line.line.map(|number| format!("line {number}: ")).unwrap_or_default();
            number + &excerpt(&wording::unrecognized(line))
        });
        self.blocks.push(fence("text", &rows.collect::<Vec<_>>().join("\n")));
    }

    fn footer(&mut self) {
        let Report { warnings, environment, notices, .. } = self.report;
        let items: Vec<_> = (warnings.iter().map(|warning| ("Input", Some(warning.message.clone()))))
            .chain([("System", wording::environment(environment)), ("Harmless", wording::harmless(notices))])
            .chain([("More", wording::explain(self.report))])
            .filter_map(|(label, text)| Some(format!("**{label}:** {}", markdown(&text?))))
            .collect();
        if !items.is_empty() && !self.report.findings.is_empty() {
            self.blocks.push("---".to_owned());
        }
        self.list(items.into_iter());
    }
}

fn excerpt(text: &str) -> String {
    wrap::log_text(text, EXCERPT_WIDTH, EXCERPT_ROWS).join("\n")
}
