//! Finds a workspace's problem by its id or by its address on a site.

use std::cell::OnceCell;

use regex_lite::Regex;

use super::toml_file::TomlFile;
use super::{Problem, Workspace, is_package};
use crate::text;

/// The problems' addresses are read when one is first asked for.
pub struct Catalogue<'a> {
    workspace: &'a Workspace,
    /// Each id, and its address in the form that is compared.
    addresses: OnceCell<Vec<(String, Option<String>)>>,
    /// One problem's several addresses, and what each is reduced to.
    aliases: OnceCell<[(Regex, &'static str); 3]>,
}

impl<'a> Catalogue<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            addresses: OnceCell::new(),
            aliases: OnceCell::new(),
        }
    }

    /// An archive of tests has no address, so such a problem is matched by the address's last part.
    pub fn find(&self, name: &str) -> Option<String> {
        if !name.contains("://") {
            return self.workspace.has_problem(name).then(|| name.to_owned());
        }
        let (problems, address) = (self.addresses(), self.reduced(name));
        let id = id_in(&address);
        let by_address = problems.iter().find(|it| it.1.as_ref() == Some(&address));
        let by_id = || (problems.iter()).find(|it| it.1.is_none() && plain(&it.0) == plain(&id));
        by_address.or_else(by_id).map(|(id, _)| id.clone())
    }

    /// What to do about a name that [`Self::find`] does not know.
    pub fn lack_of(&self, name: &str) -> String {
        let (id, hint) = match name.contains("://") {
            true => (id_in(&self.reduced(name)), String::new()),
            false => {
                let ids = self.addresses().iter().map(|(id, _)| &**id);
                (name.to_owned(), text::did_you_mean(name, ids))
            }
        };
        let import = ["arbiter", "import", "TESTS", "--id", &id].map(str::to_owned);
        let start = match self.workspace.root() {
            Ok(_) => "",
            Err(_) => "`arbiter init`, then ",
        };
        format!(
            "{name} is not in the workspace.{hint} Import its tests, from a folder \
             or an archive: {start}`{}`",
            text::command_line(&import)
        )
    }

    fn addresses(&self) -> &[(String, Option<String>)] {
        let address = |id: &str| {
            let file = self.workspace.folders(id).ok()?.problem.join(Problem::FILE);
            let settings: toml::Table = TomlFile::read(&file).ok()?.parse().ok()?;
            Some(self.reduced(settings.get("url")?.as_str()?))
        };
        self.addresses.get_or_init(|| {
            let ids = self.workspace.problem_ids().unwrap_or_default().into_iter();
            ids.map(|id| (id.clone(), address(&id))).collect()
        })
    }

    fn reduced(&self, url: &str) -> String {
        let aliases = self.aliases.get_or_init(|| {
            [
                (r"[?&](?:lang|locale)=\w+|/$|^(?:www|m\d|mirror)\.", ""),
                (
                    r"^codeforces\.com/(?:contest|gym|problemset/problem)/(\d+)/(?:problem/)?(\w+)/?$",
                    "codeforces.com/$1$2",
                ),
                (r"^\w+\.u-aizu\.ac\.jp/.*[/=](\w+)$", "u-aizu.ac.jp/$1"),
            ]
            .map(|(from, to)| (Regex::new(from).expect("the pattern is valid"), to))
        });
        let url = url.split_once("://").map_or(url, |(_, rest)| rest);
        let url = url.split('#').next().unwrap_or(url).to_lowercase();
        (aliases.iter()).fold(url, |url, (from, to)| from.replace_all(&url, *to).into())
    }
}

impl Workspace {
    /// Whether it is more than a folder of sources that happens to be in `solutions/` or `problems/`.
    pub fn is_set_up(&self, id: &str) -> bool {
        self.folders(id).is_ok_and(|folders| {
            let parts = [folders.tests, folders.problem.join(Problem::FILE)];
            is_package(&folders.problem) || parts.iter().any(|it| it.is_present().unwrap_or(true))
        })
    }
}

fn id_in(address: &str) -> String {
    address.rsplit(['/', '=']).next().unwrap_or(address).into()
}

fn plain(id: &str) -> String {
    id.to_lowercase().replace('_', "-")
}
