//! `rulesmith explain`.

use clap::Args;

use super::{CommandStatus, stdio};
use crate::data::normalize_name;
use crate::finding::{Code, find_closest_name};
use crate::pipeline::{self, Error};

/// Explain a finding code, and how to fix or waive the finding
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  rulesmith explain stale-claim\n  rulesmith explain")]
pub(super) struct Explain {
    /// The code in a finding's square brackets; without one, every code is explained
    code: Option<String>,
}

const WAIVER_HELP: &str = "\
## Waiving a finding

If a finding is deliberate, waive it where it occurs, with the reason. A waiver covers one finding.

In an entry, under the finding's code or the name of the check that fails:

```yaml
waive:
  CODE: the reason
```

In prose, on the line before the paragraph or table:

```markdown
<!-- waive CODE: the reason -->
```
";

impl Explain {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let codes = pipeline::list_codes();
        let Some(name) = self.code else {
            let sections: String = codes.iter().map(|code| format_section(code)).collect();
            stdio::print_verbatim(&format!("# Findings\n\n{sections}{WAIVER_HELP}"))?;
            return Ok(CommandStatus::Success);
        };
        let Some(code) = codes.iter().find(|code| normalize_name(code.name) == normalize_name(&name)) else {
            let hint = match find_closest_name(&name, codes.iter().map(|code| code.name)) {
                Some(suggestion) => format!("did you mean `{suggestion}`?"),
                None => "`rulesmith explain` lists them all".into(),
            };
            return Err(Error::InvalidRequest(format!("unknown finding code `{name}`; {hint}")));
        };
        stdio::print_verbatim(&(format_section(code) + &WAIVER_HELP.replace("CODE", code.name)))?;
        Ok(CommandStatus::Success)
    }
}

fn format_section(code: &Code) -> String {
    format!("## {} ({})\n\n{}\n\n", code.name, code.severity.name(), code.explanation)
}
