use std::sync::Arc;

use super::*;
use crate::{
    Coverage, Direction, Glossary, Translation, check_package, check_translation, display_strings,
};

fn translation(code: &str, pairs: Value) -> Translation {
    let file = json!({ "_meta": { "locale": code }, "ruleset": pairs });
    Translation::load(&check_translation(&bytes(&file), "").value.unwrap().content).unwrap()
}

#[test]
fn a_string_is_translated_whole_or_else_part_by_part() {
    let pairs =
        json!({ "Eel": "Aal", "Wet": "Nass", "Eel 1": "Uraal", "Dry": " ", "Fog": " Nebel" });
    let glossary = Glossary(vec![Arc::new(translation("de", pairs))]);
    for (english, shown) in [
        ("Eel 1", "Uraal"),
        ("Eel 02", "Aal 02"),
        ("eel", "eel"),
        ("Eel ٢", "Eel ٢"),
        ("Dry", "Dry"),
        ("Fog", " Nebel"),
        ("Eel 2, Dry, Wet: Eel (Wet)", "Aal 2, Dry, Nass: Aal (Nass)"),
        ("Eel (Wet), Eel", "Eel (Wet), Aal"),
        ("Eel (Wet) (Eel 3)", "Aal (Nass) (Aal 3)"),
        ("Eel (Wet (Eel))", "Eel (Wet (Eel))"),
        ("Wet: Eel: Eel, Wet", "Nass: Aal: Aal, Nass"),
        (": Eel", ": Eel"),
    ] {
        assert_eq!(glossary.translate(english), shown);
    }
    assert!(glossary.translate(&"Eel: ".repeat(700)).starts_with("Aal: Aal: "));
}

#[test]
fn short_texts_cannot_swell_into_an_answer_past_the_limit() {
    let glossary = Glossary(vec![translation("de", json!({ "a": "x".repeat(16_000) })).into()]);
    assert_eq!(glossary.translate_all(&vec!["a".into(); 500]).unwrap().len(), 500);
    assert!(glossary.translate_all(&vec!["a".into(); 600]).is_err());
    assert_eq!(glossary.translate(&"a, ".repeat(9000)).len(), 27_000);
}

#[test]
fn a_string_falls_back_from_the_variant_to_its_base_language() {
    let brazilian = translation("pt-BR", json!({ "Train": "Trem" }));
    let portuguese = translation("pt", json!({ "Train": "Comboio", "Eel": "Enguia" }));
    let glossary = Glossary(vec![brazilian.into(), portuguese.into()]);
    assert_eq!(glossary.translate("Train, Eel, Fog"), "Trem, Enguia, Fog");
}

#[test]
fn a_translation_holds_only_its_four_keys_and_only_text() {
    for (pointer, value, expected) in [
        ("/$comment", json!("draft"), "unknown-key at $comment"),
        ("/$schema", json!("x".repeat(301)), "limit at $schema"),
        ("/_meta/draft", json!(true), "wrong-type at _meta.draft"),
        ("/_meta/direction", json!("up"), "invalid at _meta.direction"),
        ("/_meta/locale", json!("DE"), "invalid at _meta.locale"),
        ("/package/name", json!("é".repeat(4001)), "limit at package.name"),
        ("/ruleset/Wit", json!(null), "wrong-type at ruleset.Wit"),
        ("/ruleset", json!(null), "wrong-type at ruleset"),
    ] {
        let checked = check_translation(&bytes(&patched(german(), pointer, value)), "de.json");
        assert_eq!(errors(&checked), [expected]);
    }
}

#[test]
fn a_files_name_binds_it_only_if_it_has_a_language_and_a_pack_needs_its_strings() {
    let faults = |name| errors(&check_translation(br#"{"_meta": {"locale": "de"}}"#, name));
    assert!(faults("german.json").is_empty() && faults("locales/de.json").is_empty());
    assert!(faults("new.json").is_empty() && !faults("locales/fil.json").is_empty());
    assert_eq!(faults("C:\\locales\\fr.json"), ["wrong-name at _meta.locale"]);
    assert_eq!(faults("old-heath-1.0.0-rc.1.de.json"), ["missing-key at ruleset"]);
}

#[test]
fn a_file_that_gives_no_direction_takes_that_of_its_script() {
    let directions =
        ["de", "ar", "ug-Latn", "az-Arab"].map(|it| translation(it, json!({})).direction());
    assert_eq!(directions, [Direction::Ltr, Direction::Rtl, Direction::Ltr, Direction::Rtl]);
}

#[test]
fn display_strings_are_labels_and_prose_and_never_ids_dice_or_guidance() {
    let package =
        package(&[("ruleset.json", with_catalog(ruleset())), ("catalogs/charms.json", charms())]);
    let content = check_package(&bytes(&package)).value.unwrap().ruleset.content;
    let strings = display_strings(&content).unwrap();
    let has = |text: &&str| strings.iter().any(|it| it == text);
    let shown = ["Heath", "Wit", "Charms", "Of the air", "fire", "Mist", "Mist Call"];
    assert!(shown.iter().all(has), "{strings:?}");
    assert!(!["heath", "wit", "air", "1d6", "Roll when it matters."].iter().any(has));
    assert_eq!(strings.iter().filter(|it| *it == "Charms").count(), 1);
}

#[test]
fn dice_are_no_display_strings_even_as_labels() {
    let mut ruleset = ruleset();
    let labels = ["d6", "2d8 + 1", "12", "d20 Roll", "d"];
    ruleset["rests"] = labels.map(|label| json!({ "label": label })).into();
    let strings = display_strings(&bytes(&json!({ "ruleset": ruleset }))).unwrap();
    assert_eq!(labels.map(|it| strings.contains(&it.into())), [false, false, false, true, true]);
}

#[test]
fn laying_a_translation_out_afresh_keeps_all_that_was_translated() {
    let strings = ["Eel", "Fog"].map(String::from);
    let mut german = translation("de", json!({ "Mist": "Dunst", "Fog": "Nebel", "Eel": "" }));
    assert_eq!(german.coverage(&strings), Coverage { missing: vec!["Eel"], stale: vec!["Mist"] });
    german.lay_out(&strings);
    assert_eq!(json!(german.ruleset).to_string(), r#"{"Eel":"","Fog":"Nebel","Mist":"Dunst"}"#);
}
