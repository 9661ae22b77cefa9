//! The name that a misspelling was probably meant to be.

/// Comparing takes time in the product of the lengths, and nobody mistypes a name this long.
const LONGEST_NAME: usize = 120;

/// The candidate nearest to `name`, if one is near enough to be a slip.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len() <= LONGEST_NAME)
        .map(|candidate| {
            (strsim::osa_distance(&name, &candidate.as_ref().to_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// `; did you mean "climb"?`, to end a message with, or nothing.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates)
        .map(|near| format!("; did you mean {:?}?", near.as_ref()))
        .unwrap_or_default()
}
