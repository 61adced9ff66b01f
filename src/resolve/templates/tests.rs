use tera::Context;

use super::Templates;
use crate::source::{MemoryFiles, SourceDirectory, Sources, Span};

/// Renders the first of `files`, or returns the finding as `file:line message (help)`.
fn render_first_template(files: &[(&str, &str)]) -> Result<String, String> {
    let book: MemoryFiles = files.iter().map(|&(name, text)| (format!("templates/{name}"), text)).collect();
    let (directory, sources) = (SourceDirectory::open_in_memory(book).unwrap(), Sources::default());
    let mut context = Context::new();
    context.insert("name", "<b>Orc</b>");
    let template = Templates::new(&directory, &sources).get(files[0].0, Span::DETACHED);
    template.and_then(|template| template.render(&context)).map_err(|finding| {
        let file = sources.get_file(finding.span).unwrap();
        let line = file.compute_position(finding.span.start as usize).line;
        format!("{}:{line} {} ({})", file.path, finding.message, finding.details.help.unwrap_or_default())
    })
}

#[test]
fn escapes_values_for_any_extension() {
    assert_eq!(render_first_template(&[("card.txt", "{{ name }}")]).unwrap(), "&lt;b&gt;Orc&lt;/b&gt;");
}

#[test]
fn instrumentation_preserves_output() {
    for text in [
        "{% for n in range(end=3) -%}\n {{ n ~ '}}' }} {%- else %}none{% endfor %}",
        "{% set all = [n * 2 for n in [1, 2, 3] if n != 2] %}{{- all | join(sep='|') | replace(from='2', to='x') -}}",
        "{% raw %}{{ a | b }}{% endraw %}{# {{ #}{{ 'a' if name is defined else 'b' }}{{ gone | default(value=1) }}",
        "{% component hit(n, to=[1]) %}{{ n }}{{ to[0] }}{{ body | default(value='') }}{% endcomponent %}\
         {{ <hit n={1 + 1} /> }}{% <hit n='x'> %}!{% </hit> %}{% set h = <hit n='y' /> %}{{ h }}",
        "{% set x | upper %}a{% endset %}{{ x }}{% filter indent(first=true) %}b{% endfilter %}{{ name | safe }}",
        "{% set m = {'a': [1] } %}{% for k, v in m %}{{ k }}{{ v[0] }}{{ loop.index }}{% endfor %}{{ m?.b or -1 }}",
    ] {
        let mut context = Context::new();
        context.insert("name", "<b>Orc</b>");
        assert_eq!(
            render_first_template(&[("a.html", text)]),
            Ok(tera::Tera::one_off(text, &context, true).unwrap())
        );
    }
}

/// Concatenations of delimiters, quotes and keywords, on which a second lexer is most likely to disagree with Tera's.
#[test]
fn instrumentation_agrees_with_tera_on_random_templates() {
    let fragments = [
        "{{ name }}",
        "{{- name -}}",
        "{{name|upper}}",
        "{{ '}}' ~ \"%}\" }}",
        "{{ 'a\\'}}' }}",
        "{{ `\\\\` }}",
        "{# ",
        " #}",
        "{#-#}",
        "{% raw %}",
        "{%--raw-%}",
        "{% endraw %}",
        "{%- endraw %}",
        "{%--endraw%}",
        "{% for n in [1, 2] -%}",
        "{%endfor%}",
        "{% set x = 5 % 3%}",
        "{{ [1for n in [1, 2]if n] }}",
        "{{ 3 -1-}}",
        " ",
        "\n",
        "{",
        "}",
        "'",
        "é",
    ];
    let mut context = Context::new();
    context.insert("name", "<b>Orc</b>");
    let (mut rng, mut valid_count) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..3000 {
        let source: String = (0..rng.usize(1..6)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
        let Ok(expected) = tera::Tera::one_off(&source, &context, true) else { continue };
        let mut tera = tera::Tera::default();
        super::budget::register_budget_filters(&mut tera);
        tera.add_raw_template("a.html", &super::instrument::instrument_template(&source)).expect(&source);
        assert_eq!(
            super::budget::render_with_budget(&tera, "a.html", &context).unwrap(),
            expected,
            "{source}"
        );
        valid_count += 1;
    }
    assert!(valid_count > 500, "only {valid_count} templates were valid");
}

#[test]
fn templates_extend_and_include_each_other() {
    let files = [
        ("a.html", "{% extends 'b.html' %}{% block x %}{{ super() }}{% include 'c.html' %}{% endblock %}"),
        ("b.html", "[{% block x %}b{% endblock %}]"),
        ("c.html", "{{ <see /> }}"),
        ("components.html", "{% component see() %}c{% endcomponent %}"),
        ("unused.html", "{{"),
    ];
    assert_eq!(render_first_template(&files).unwrap(), "[bc]");
}

#[test]
fn errors_report_their_line_number() {
    for (text, expected) in [
        ("\n{{ nane }}", "2 variable `nane` is not defined (did you mean `name`?)"),
        ("\r\n\r\n{{ name | shout }}", "3 unknown filter `shout`"),
        ("\n{% if %}", "2 found `%}`"),
        ("\n{% include '../book.yaml' %}", "2 there is no template `../book.yaml`"),
        ("{% include 'a.html' %}", "1 circular include"),
    ] {
        let finding = render_first_template(&[("a.html", text)]).unwrap_err();
        assert!(finding.starts_with(&format!("templates/a.html:{expected}")), "{finding}");
    }
}

#[test]
fn rejects_templates_that_exceed_limits() {
    let padding = "x".repeat(10_000);
    for text in [
        "{% for a in range(end=99999) %}{% for b in range(end=99999) %}{# PAD #}{% endfor %}{% endfor %}",
        "{% set s = 'x' %}{% for a in range(end=99) %}{% set_global s = s ~ s %}{% endfor %}",
        "{% set s = ['PAD'] %}{% for a in range(end=99) %}{% set_global s = [s, s] %}{% endfor %}",
        "{% set s = [] %}{% for a in range(end=99999) %}{% set_global s = [s] %}{% endfor %}",
        "{{ 'PAD' | replace(from='x', to='PADPADPAD') }}",
        "{{ ['' ~ 'PAD' for a in range(end=99999)] | length }}",
        "{% component c(n) %}{# PAD #}{% if n %}{% for a in range(end=9) %}{{ <c n={n - 1} /> }}{% endfor %}\
         {% endif %}{% endcomponent %}{{ <c n={18} /> }}",
        "{{ range(end=1000000) }}",
        "{%--raw%}{#{% endraw %}{% set s = 'x' %}{% for a in range(end=30) %}{% set_global s = s ~ s %}{% endfor %}{##}",
    ] {
        let finding = render_first_template(&[("a.html", &format!("\n{}", text.replace("PAD", &padding)))])
            .unwrap_err();
        assert!(finding.starts_with("templates/a.html:2") && finding.contains("limit"), "{finding}");
    }
}
