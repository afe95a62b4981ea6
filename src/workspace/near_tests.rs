//! The tests that other tools, or the user, keep near a source file. All of them are run, wherever
//! they lie, except those that are named after another source.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::listing::{Kind, Listing};
use super::owners::{Owners, SharedCases, stems_in};
use super::{Case, Cases, Catalogue, Data, Origin, Problem, compete, cph, pairing};
use crate::path::UserPath;
use crate::text;

const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testcases"];

/// The tests in and near a folder, read once for all of its sources.
pub(super) struct NearTests {
    stems: HashSet<String>,
    beside: SharedCases,
    folders: Vec<(UserPath, SharedCases)>,
    cph: HashMap<String, Vec<UserPath>>,
}

/// A folder or a tool's file, and the source's tests there.
struct Place {
    path: UserPath,
    found: Cases,
    /// The names of some of the cases there that are for other sources.
    others: Vec<String>,
}

impl Listing {
    fn near_tests(&self) -> Result<&NearTests> {
        if let Some(tests) = self.tests.get() {
            return Ok(tests);
        }
        let (stems, mut folders) = (stems_in(self), Vec::new());
        for name in TEST_FOLDERS.into_iter().filter(|name| self.has(name)) {
            let tests = self.folder.join(name);
            if tests.is_present()? && tests.is_dir() {
                let cases = SharedCases::new(Cases::discover(&tests)?, &stems);
                folders.push((tests, cases));
            }
        }
        let tests = NearTests {
            beside: SharedCases::new(Cases::beside(self)?, &stems),
            cph: cph::files_in(&self.folder)?,
            folders,
            stems,
        };
        Ok(self.tests.get_or_init(|| tests))
    }

    /// Whether `folder` is one of those with its solutions' tests, and has nothing else in it.
    pub fn has_only_tests_in(&self, folder: &UserPath) -> bool {
        let is_it =
            |(path, cases): &(UserPath, SharedCases)| path == folder && cases.all.is_only_tests;
        TEST_FOLDERS.contains(&&*folder.name())
            && !self.solutions.is_empty()
            && (self.near_tests()).is_ok_and(|near| near.folders.iter().any(is_it))
    }

    /// A quick look at the names, since a folder may hold thousands of sources and nothing else.
    pub fn may_have_tests_of(&self, source: &UserPath) -> bool {
        let others = || self.all(Kind::Other).chain(self.all(Kind::Folder));
        let is_test = |it: &UserPath| pairing::side_of(&it.name()).is_some();
        let mut names = TEST_FOLDERS.into_iter().chain([cph::FOLDER]);
        names.any(|name| self.has(name))
            || *self.has_test_names.get_or_init(|| others().any(is_test))
            || compete::file_for(source).is_some()
            || self.statement_of(source).is_some()
    }
}

impl Catalogue<'_> {
    /// Gives a lone file's problem its tests, and the place where new ones go.
    pub(super) fn find_tests(
        &self,
        problem: &mut Problem,
        source: &UserPath,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let folder = source.folder();
        let listing = self.listing(&folder)?;
        let near = listing.near_tests()?;
        let owners = Owners::of(source, &near.stems);
        let cph_files = near.cph.get(&source.name()).map_or(&[][..], Vec::as_slice);
        let mut places = tool_files(problem, source, cph_files, notices)?;
        let place = |path: &UserPath, (found, others)| Place {
            path: path.clone(),
            found,
            others,
        };
        let mut beside = place(&folder, near.beside.split(&owners));
        drop_own_output(&mut beside.found, source);
        let folders =
            (near.folders.iter()).map(|(path, cases)| place(path, cases.split_if_shared(&owners)));
        let mut folders = Vec::from_iter(folders);
        let names = TEST_FOLDERS.into_iter().chain([cph::FOLDER]);
        (problem.read_from).extend(names.map(|name| folder.join(name)));

        // The first place keeps its names, and new cases go there.
        let is_filled = |place: &Place| !place.found.cases.is_empty();
        let has_own = beside.found.cases.iter().any(|case| owners.is_own(case));
        // An import with no samples leaves its folder for tests empty.
        let is_imported = listing.has(Problem::FILE) && !is_filled(&beside) && !folders.is_empty();
        let first_folder = (folders.iter().position(is_filled)).or(is_imported.then_some(0));
        if !places.is_empty() || first_folder.is_some() {
            drop_scratch_files(&owners, &mut beside.found, notices);
        }
        if let Some(first) = first_folder.filter(|_| !has_own && places.is_empty()) {
            places.push(folders.remove(first));
        }
        places.push(beside);
        places.append(&mut folders);

        let first = &places[0];
        let is_shared = first.path.is_file() || first.path == folder || !first.others.is_empty();
        let is_new = is_imported && !is_filled(first);
        if is_shared || !is_new && first.found.cases.iter().all(|case| owners.is_own(case)) {
            problem.case_prefix = format!("{}-", owners.own);
        }
        // Where each source has tests of its own, those of the others are no news.
        let mut cases = places.iter().flat_map(|place| &place.found.cases);
        let has_named = first.path.is_file() || cases.any(|case| owners.is_own(case));
        if !has_named && !self.is_for_every_source {
            let others = places.iter().flat_map(|place| &place.others);
            notices.extend(on_others(&Vec::from_iter(others.cloned())));
        }
        let (tests, mut all) = (first.path.clone(), Cases::default());
        for (number, mut place) in places.into_iter().enumerate() {
            if is_filled(&place) && number > 0 || place.path == folder && tests.is_file() {
                problem.hidden.push(place.path.clone());
            }
            all.notices.append(&mut place.found.notices);
            all.alternatives.append(&mut place.found.alternatives);
            add_cases(&mut all.cases, place.found.cases, &place.path);
        }
        self.take_from_statement(problem, source, &mut all)?;
        problem.adopt(tests, all, notices);
        Ok(())
    }

    /// Adds the tests near `sources` to a problem that has its tests elsewhere. Outside the
    /// problem's own folder, only those count that are plainly a source's own.
    pub fn add_near_tests<'a>(
        &self,
        problem: &mut Problem,
        sources: impl IntoIterator<Item = &'a UserPath>,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let own_folder = (self.workspace.folders(&problem.id).ok()).map(|it| it.solutions);
        for source in sources {
            let folder = source.folder();
            let listing = self.listing(&folder).ok();
            let Some(listing) = listing.filter(|it| it.may_have_tests_of(source)) else {
                continue;
            };
            let owners = Owners::of(source, &listing.near_tests()?.stems);
            let origin = Origin::Lone(source.clone());
            let mut near = Problem::plain(String::new(), origin, folder.clone(), problem.limits);
            self.find_tests(&mut near, source, &mut Vec::new())?;
            let is_own_folder = own_folder.as_ref() == Some(&folder);
            let is_meant = |case: &Case| match case.input {
                Data::File(_) if is_own_folder => case.answer.is_some() && !is_scratch(case),
                Data::File(_) => owners.is_own(case),
                Data::Bytes(_) => true,
            };
            near.cases.retain(is_meant);
            let known = problem.cases.len();
            add_cases(&mut problem.cases, near.cases, &folder);
            if let added @ [_, ..] = &problem.cases[known..] {
                let names = Vec::from_iter(added.iter().map(|case| &*case.name)).join(", ");
                let names = text::clipped(&names, 80);
                notices.push(format!("also run, from near {source}: {names}"));
                problem.read_from.append(&mut near.read_from);
                (problem.read_from).extend(added.iter().flat_map(Case::data_files).cloned());
            }
        }
        Ok(())
    }
}

/// cph's file and cargo-compete's, which also give the problem its limits.
fn tool_files(
    problem: &mut Problem,
    source: &UserPath,
    cph_files: &[UserPath],
    notices: &mut Vec<String>,
) -> Result<Vec<Place>> {
    let place = |path, problem: &mut Problem| {
        let (mut found, others) = (Cases::default(), Vec::new());
        found.cases.append(&mut problem.cases);
        Place {
            path,
            found,
            others,
        }
    };
    let mut places = Vec::new();
    if let Some(file) = cph::choose(cph_files, source)? {
        cph::read(&file, problem, notices)?;
        places.push(place(file, problem));
    }
    if let Some(file) = compete::file_for(source) {
        compete::read(&file, problem, notices)?;
        places.push(place(file, problem));
    }
    Ok(places)
}

/// Adds the cases that are not there yet. One whose name is taken gets `place`'s before its own.
fn add_cases(all: &mut Vec<Case>, new: Vec<Case>, place: &UserPath) {
    let identity = |case: &Case| match (&case.input, &case.answer) {
        (Data::Bytes(input), Some(Data::Bytes(answer))) => Err((input.clone(), answer.clone())),
        (Data::Bytes(input), _) => Err((input.clone(), input.clone())),
        (Data::File(file), _) => Ok(file.to_path_buf()),
    };
    let known = HashSet::<_>::from_iter(all.iter().map(identity));
    let mut names = HashSet::<_>::from_iter(all.iter().map(|case| case.name.clone()));
    let group = place.name();
    let group = group.trim_start_matches(['.', '#']);
    for mut case in new.into_iter().filter(|it| !known.contains(&identity(it))) {
        while !names.insert(case.name.clone()) {
            case.name = format!("{group}/{}", case.name);
        }
        all.push(case);
    }
}

/// Such as `input.txt`, which people paste each new input into.
fn is_scratch(case: &Case) -> bool {
    case.input.file().is_some_and(|it| {
        !pairing::is_surely_a_test(&it.name()) && !pairing::is_side_folder(&it.folder().name())
    })
}

fn on_others(names: &[String]) -> Option<String> {
    let names = names.join(", ");
    let names = text::clipped(&names, 80);
    (!names.is_empty()).then(|| format!("not run, being named after other sources: {names}"))
}

impl Problem {
    /// Replaces the cases with those in a folder.
    pub fn use_tests(
        &mut self,
        catalogue: &Catalogue<'_>,
        folder: &UserPath,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        ensure!(folder.is_dir(), "{folder} is not a folder of tests");
        let mut found = Cases::discover(folder)?;
        self.case_prefix.clear();
        if let Origin::Lone(source) = &self.origin {
            let stems = stems_in(&*catalogue.listing(&source.folder())?);
            let owners = Owners::of(source, &stems);
            // Only a folder that has tests of this source's own is known to be shared.
            if !source.starts_with(folder) && found.cases.iter().any(|case| owners.is_own(case)) {
                let others;
                (found, others) = SharedCases::new(found, &stems).split(&owners);
                if let Some(notice) = on_others(&others) {
                    notices.push(notice);
                    self.case_prefix = format!("{}-", owners.own);
                }
            }
        }
        if !matches!(&self.origin, Origin::Lone(source) if source.starts_with(folder)) {
            self.read_from.push(folder.clone());
        }
        self.adopt(folder.clone(), found, notices);
        // These tests may tell what the source alone did not.
        if let (Origin::Lone(source), None) = (self.origin.clone(), self.signature()) {
            let limits = self.limits;
            (catalogue.workspace).read_lone_settings(self, &source, notices)?;
            self.limits = limits;
        }
        Ok(())
    }

    pub(super) fn adopt(&mut self, tests: UserPath, found: Cases, notices: &mut Vec<String>) {
        self.cases = found.finish(notices);
        self.hidden.push(tests.clone());
        self.tests = tests;
    }
}

/// For a source that has tests elsewhere. A scratch file that several sources share holds the
/// input of only one of them.
fn drop_scratch_files(owners: &Owners<'_>, beside: &mut Cases, notices: &mut Vec<String>) {
    let is_dropped = |case: &mut Case| {
        is_scratch(case) && !owners.is_own(case) && (owners.are_several() || case.answer.is_none())
    };
    let dropped = beside.cases.extract_if(.., is_dropped);
    notices.extend(dropped.filter(|it| it.answer.is_some()).map(|case| {
        let (file, own) = (case.input.shown(), &owners.own);
        format!("not run: {file}, which may be for another source. Name it {own}-1.in, and its answer {own}-1.out")
    }));
}

/// A template that opens output.txt writes it, and would be compared with itself.
fn drop_own_output(beside: &mut Cases, source: &UserPath) {
    let name = |data: &Data| {
        let inside = data.file()?.strip_prefix(source.parent()?).ok()?;
        Some(inside.display().to_string())
    };
    let written = |case: &Case| {
        let (input, answer) = (name(&case.input)?, name(case.answer.as_ref()?)?);
        let is_sure = pairing::is_surely_a_test(&input) || pairing::is_surely_a_test(&answer);
        let code = (!is_sure).then(|| text::read(source))?.ok()?;
        let is_named = (["\"", "'"].iter()).any(|end| code.contains(&format!("{answer}{end}")));
        is_named.then(|| format!("{answer} is not taken for an answer, since {source} writes it"))
    };
    let notices = &mut beside.notices;
    (beside.cases).retain(|case| written(case).map(|it| notices.push(it)).is_none());
}
