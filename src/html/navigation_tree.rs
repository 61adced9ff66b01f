//! The book's parts and chapters as a tree.

use crate::book::Chapter;

pub(super) const ROOT: usize = 0;

pub(super) struct NavigationTree<'a> {
    /// `nodes[ROOT]` represents the book.
    pub(super) nodes: Vec<NavigationNode<'a>>,
    /// The node index for each chapter index.
    pub(super) chapter_nodes: Vec<usize>,
}

/// A chapter, a part, or a part with its introductory chapter.
#[derive(Default)]
pub(super) struct NavigationNode<'a> {
    pub(super) title: &'a str,
    pub(super) chapter: Option<usize>,
    parent: usize,
    /// Node indexes in ascending order.
    pub(super) children: Vec<usize>,
}

impl<'a> NavigationTree<'a> {
    pub(super) fn new(chapters: &'a [Chapter]) -> Self {
        let mut tree = Self { nodes: vec![NavigationNode::default()], chapter_nodes: Vec::new() };
        let mut ancestor_stack: Vec<usize> = Vec::new();
        for (index, chapter) in chapters.iter().enumerate() {
            let common_ancestors = ancestor_stack
                .iter()
                .zip(&chapter.parts)
                .take_while(|(node, part)| tree.nodes[**node].title == *part);
            let mut common_count = common_ancestors.count();
            // Two directories can have the same title, each with its own index page.
            let is_index_page = |chapter: &Chapter| chapter.url.ends_with("/index.html");
            let introduction =
                ancestor_stack[..common_count].last().and_then(|&node| tree.nodes[node].chapter);
            if common_count == chapter.parts.len()
                && is_index_page(chapter)
                && introduction.is_some_and(|chapter_index| is_index_page(&chapters[chapter_index]))
            {
                common_count -= 1;
            }
            ancestor_stack.truncate(common_count);
            for part in &chapter.parts[common_count..] {
                ancestor_stack.push(tree.add_node(ancestor_stack.last(), part));
            }
            let is_part_introduction = common_count < ancestor_stack.len()
                && (chapter.parts.last() == Some(&chapter.title) || is_index_page(chapter));
            // Keep the chapter on the stack, because a directory with the same title can follow it.
            if !is_part_introduction {
                ancestor_stack.push(tree.add_node(ancestor_stack.last(), &chapter.title));
            }
            let node = ancestor_stack.last().copied().unwrap_or(ROOT);
            tree.nodes[node].chapter = Some(index);
            tree.chapter_nodes.push(node);
        }
        tree
    }

    fn add_node(&mut self, parent: Option<&usize>, title: &'a str) -> usize {
        let (node, parent) = (self.nodes.len(), parent.copied().unwrap_or(ROOT));
        self.nodes.push(NavigationNode { title, parent, ..NavigationNode::default() });
        self.nodes[parent].children.push(node);
        node
    }

    /// Returns the node indexes from the top level down to the node of `chapter`.
    pub(super) fn get_node_path(&self, chapter: usize) -> Vec<usize> {
        let ancestors =
            std::iter::successors(Some(self.chapter_nodes[chapter]), |&node| Some(self.nodes[node].parent));
        let mut path: Vec<_> = ancestors.take_while(|&node| node != ROOT).collect();
        path.reverse();
        path
    }

    /// Returns the titles of the ancestor parts of `chapter`.
    pub(super) fn get_ancestor_titles(&self, chapter: usize) -> Vec<&'a str> {
        let parts =
            self.get_node_path(chapter).into_iter().filter(|&node| node != self.chapter_nodes[chapter]);
        parts.map(|node| self.nodes[node].title).collect()
    }
}
