//! Finds which module of a crate imports from which, following re-exports to the module that defines each item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMod, UseTree, Visibility};

/// A path's segments. A module's path leaves out the leading `crate`.
pub type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// Its declaration has any form of `pub`.
    is_public: bool,
    /// It is compiled only for tests.
    is_test: bool,
    /// It has a `pub use` that ends in `*`.
    re_exports_a_glob: bool,
    /// The path that each name of a `use` stands for.
    aliases: BTreeMap<String, Segments>,
    /// Every path that its code names, in a `use` or elsewhere.
    paths: BTreeSet<Segments>,
}

pub struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// `folder` holds the files of the modules that `root` declares.
    pub fn parse(root: &str, folder: &Path) -> Self {
        let mut parsed = Self(BTreeMap::new());
        parsed.add(Vec::new(), Module::default(), syn::parse_file(root).unwrap().items, folder);
        parsed
    }

    fn add(&mut self, path: Segments, mut module: Module, items: Vec<Item>, folder: &Path) {
        for item in items {
            match item {
                Item::Mod(child) => self.add_child(&path, module.is_test, child, folder),
                Item::Use(item) => {
                    let is_public = !matches!(item.vis, Visibility::Inherited);
                    module.re_exports_a_glob |= is_public && item.tree.to_token_stream().to_string().contains('*');
                    module.add_use(Vec::new(), &item.tree);
                }
                other => module.add_paths(other.into_token_stream()),
            }
        }
        self.0.insert(path, module);
    }

    fn add_child(&mut self, parent: &[String], in_test: bool, child: ItemMod, folder: &Path) {
        let name = child.ident.to_string();
        let attributes: String = child.attrs.iter().map(|attribute| attribute.to_token_stream().to_string()).collect();
        let is_test = in_test || attributes.contains("cfg (test") || attributes.contains("all (test");
        let is_public = !matches!(child.vis, Visibility::Inherited);
        let items = match child.content {
            Some((_, items)) => items,
            // A module with a `#[path]` lies outside `src/`.
            None if child.attrs.iter().any(|attribute| attribute.path().is_ident("path")) => Vec::new(),
            None => {
                let files = [folder.join(format!("{name}.rs")), folder.join(&name).join("mod.rs")];
                let file = files.iter().find(|file| file.exists()).unwrap();
                syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
            }
        };
        let module = Module { is_public, is_test, ..Module::default() };
        self.add([parent, std::slice::from_ref(&name)].concat(), module, items, &folder.join(name));
    }

    /// Follows `path`, as `from` names it, to the module that defines it. `visit` is called with each module that the
    /// path names, and with the defining one last. `None` is a path into another crate, or within a type.
    fn resolve(&self, from: &[String], path: &[String], visit: &mut dyn FnMut(&Segments)) -> Option<Segments> {
        let mut at = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => at.clear(),
                "self" => {}
                "super" => drop(at.pop()),
                _ if self.0.contains_key(&child) => at = child,
                _ => match self.0[&at].aliases.get(segment).filter(|alias| alias[0] != *segment) {
                    Some(alias) => at = self.resolve(&at, alias, &mut |_| ())?,
                    None if index == 0 => return None,
                    None => break,
                },
            }
            visit(&at);
        }
        Some(at)
    }

    /// Each pair is a module outside the tests, and a module that defines something which it uses.
    pub fn imports(&self) -> BTreeSet<(Segments, Segments)> {
        let mut imports = BTreeSet::new();
        for (from, module) in self.0.iter().filter(|(_, module)| !module.is_test) {
            let definers = module.paths.iter().filter_map(|path| self.resolve(from, path, &mut |_| ()));
            imports.extend(definers.map(|definer| (from.clone(), definer)));
        }
        imports
    }

    /// The modules that re-export a glob. [`Self::imports`] cannot follow a name through one.
    pub fn glob_re_exporters(&self) -> impl Iterator<Item = &Segments> {
        self.0.iter().filter(|(_, module)| module.re_exports_a_glob).map(|(path, _)| path)
    }

    /// The modules that are declared `pub`, though no code outside their parent names them.
    pub fn needlessly_public(&self) -> BTreeSet<Segments> {
        let public = self.0.iter().filter(|(_, module)| module.is_public);
        let mut needless: BTreeSet<Segments> = public.map(|(path, _)| path.clone()).collect();
        for (from, module) in &self.0 {
            for path in &module.paths {
                self.resolve(from, path, &mut |named| {
                    if named.split_last().is_some_and(|(_, parent)| !from.starts_with(parent)) {
                        needless.remove(named);
                    }
                });
            }
        }
        needless
    }
}

impl Module {
    fn add_use(&mut self, mut prefix: Segments, tree: &UseTree) {
        let (name, alias) = match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_use(prefix, &path.tree);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.add_use(prefix.clone(), item)),
            UseTree::Glob(_) => {
                self.paths.insert(prefix);
                return;
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if name != "self" {
            prefix.push(name.to_string());
        }
        self.aliases.insert(alias.unwrap_or_else(|| prefix.last().unwrap().clone()), prefix.clone());
        self.paths.insert(prefix);
    }

    /// Reads tokens rather than syntax, so that the paths in a macro's arguments are found too.
    fn add_paths(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            let continues_path = std::mem::take(&mut colons) == 2;
            if !(continues_path && matches!(token, TokenTree::Ident(_))) {
                let finished = std::mem::take(&mut path);
                match &token {
                    // A `use` inside a function may list several items.
                    TokenTree::Group(list) if continues_path => {
                        if let Ok(tree) = syn::parse2(list.to_token_stream()) {
                            self.add_use(finished, &tree);
                        }
                    }
                    _ => self.add_path(finished),
                }
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) if !continues_path => self.add_paths(group.stream()),
                _ => {}
            }
        }
        self.add_path(path);
    }

    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.paths.insert(path);
        }
    }
}
