//! Checks the imports of `src/` against the module table in docs/architecture.md, and for cycles.

mod module_tree;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;

use crate::support::sandbox::{Sandbox, get_repository_path};
use module_tree::{ModulePath, ModuleTree};

/// Top-level modules in which sibling modules, at any depth, must not import each other in a cycle.
const ACYCLIC_MODULES: [&str; 5] = ["book", "cards", "html", "pdf", "resolve"];

/// Maps an importer to each sibling that it imports, and that to the names imported.
type SiblingGraph = BTreeMap<ModulePath, BTreeMap<ModulePath, BTreeSet<String>>>;

fn load_crate() -> ModuleTree {
    ModuleTree::load(&get_repository_path("src"))
}

/// The module names in each row of the table, top row first.
fn read_layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(get_repository_path("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| module |")).skip(2);
    let first_cells = rows.map_while(|row| row.split('|').nth(1));
    first_cells.map(|cell| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect()).collect()
}

fn find_layer_violations(tree: &ModuleTree, layers: &[Vec<String>]) -> BTreeSet<String> {
    let get_layer_index = |name: &String| {
        let index = layers.iter().position(|layer| layer.contains(name));
        index.unwrap_or_else(|| panic!("module `{name}` has no row in docs/architecture.md"))
    };
    let is_violation = |importer: &String, imported: &String| {
        importer != imported && get_layer_index(imported) <= get_layer_index(importer)
    };
    let references = tree.list_references().filter(|(importer, _)| !importer.is_empty());
    references
        .filter(|(importer, path)| is_violation(&importer[0], &path[0]))
        .map(|(importer, path)| format!("{} imports {}", importer.join("::"), path.join("::")))
        .collect()
}

/// Attributes each import to the two children of the importer's and the definition's closest common ancestor.
fn build_sibling_graph(tree: &ModuleTree) -> SiblingGraph {
    let mut graph = SiblingGraph::new();
    for (importer, path) in tree.list_references() {
        let Some(definition) = tree.find_defining_module(&path) else { continue };
        let Some(depth) = importer.iter().zip(&definition).position(|(left, right)| left != right) else {
            continue;
        };
        if depth > 0 && ACYCLIC_MODULES.contains(&importer[0].as_str()) {
            let edges = graph.entry(importer[..=depth].to_vec()).or_default();
            edges.entry(definition[..=depth].to_vec()).or_default().extend(path.last().cloned());
        }
    }
    graph
}

/// Breadth-first search. The result includes `start` and `end`.
fn find_shortest_path<'a>(
    graph: &'a SiblingGraph,
    start: &'a ModulePath,
    end: &ModulePath,
) -> Option<Vec<&'a ModulePath>> {
    let mut queue = VecDeque::from([vec![start]]);
    let mut visited = BTreeSet::from([start]);
    while let Some(path) = queue.pop_front() {
        let last = *path.last().unwrap();
        if last == end {
            return Some(path);
        }
        let successors = graph.get(last).into_iter().flat_map(BTreeMap::keys);
        queue
            .extend(successors.filter(|next| visited.insert(next)).map(|next| [&path[..], &[next]].concat()));
    }
    None
}

/// Describes the shortest cycle through each edge, once, with the names imported at each step.
fn find_cycles(tree: &ModuleTree) -> BTreeSet<String> {
    let graph = build_sibling_graph(tree);
    let edges = graph.iter().flat_map(|(importer, edges)| edges.keys().map(move |target| (importer, target)));
    let describe_cycle = |mut cycle: Vec<&ModulePath>| {
        let first_index = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap();
        cycle.rotate_left(first_index);
        let steps = cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&importer, &target)| {
            let names = Vec::from_iter(graph[importer][target].iter().cloned()).join(", ");
            format!(" -> {} ({names})", target.last().unwrap())
        });
        cycle[0].join("::") + &steps.collect::<String>()
    };
    edges
        .filter_map(|(importer, target)| find_shortest_path(&graph, target, importer))
        .map(describe_cycle)
        .collect()
}

#[test]
fn modules_import_only_lower_layers() {
    let violations = Vec::from_iter(find_layer_violations(&load_crate(), &read_layers()));
    assert!(violations.is_empty(), "imports from the same or a higher layer:\n{}", violations.join("\n"));
}

#[test]
fn sibling_modules_have_no_import_cycles() {
    let cycles = Vec::from_iter(find_cycles(&load_crate()));
    assert!(cycles.is_empty(), "{} import cycles:\n{}", cycles.len(), cycles.join("\n"));
}

#[test]
fn layer_check_skips_test_items_and_reads_the_code_after_them() {
    let sources = Sandbox::new()
        .with_file("lib.rs", "mod high; mod low;")
        .with_file("high.rs", "use crate::low::parse;")
        .with_file(
            "low.rs",
            r#"#[cfg(test)] mod tests;
            #[cfg(test)] fn helper() { crate::high::in_test() }
            /// crate::high::in_comment
            fn parse() { println!("crate::high::in_string {}", super::high::in_macro()) }
            use crate::{high::{First, Second as Alias}, low::parse};"#,
        );
    let layers = [vec!["high".to_owned()], vec!["low".to_owned()]];
    assert_eq!(
        Vec::from_iter(find_layer_violations(&ModuleTree::load(&sources.path("")), &layers)),
        ["low imports high::First", "low imports high::Second", "low imports high::in_macro"]
    );
}

#[test]
fn cycle_check_follows_reexports() {
    let sources = Sandbox::new()
        .with_file("lib.rs", "mod html;")
        .with_file("html/mod.rs", "mod a; mod b; mod c; mod d; use a::A; pub use b::*; struct Shared;")
        .with_file("html/a.rs", "use super::{B, Shared}; pub struct A;")
        .with_file("html/b.rs", "pub struct B; fn run() { super::c::render() }")
        .with_file("html/c/mod.rs", "mod nested; pub fn render() {}")
        .with_file("html/c/nested.rs", "use crate::html::A;")
        .with_file("html/d.rs", "use super::A;");
    let cycles = find_cycles(&ModuleTree::load(&sources.path("")));
    assert_eq!(Vec::from_iter(cycles), ["html::a -> b (B) -> c (render) -> a (A)"]);
}
