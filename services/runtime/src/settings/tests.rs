use super::*;

fn load(toml: &str, variables: &[(&str, &str)]) -> Result<Settings, String> {
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&file, toml).unwrap();
    let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    Settings::load(Some(file.path()), variables).map_err(|error| error.to_string())
}

#[test]
fn the_environment_beats_the_file() {
    let toml = "\u{feff}listen = '127.0.0.1:1'\r\n[database]\r\nmax_connections = 3\r\n";
    let variables = [
        ("LOREMESH_DATABASE__MAX_CONNECTIONS", "7"),
        ("LOREMESH_KEY", "k"),
        ("HOME", "/"),
        ("LOREMESH_PORT", "tcp://10.0.0.1:7420"),
        ("LOREMESH_GAME_SERVICE_HOST", "10.0.0.1"),
        ("LOREMESH_LOG__LEVEL", "INFO"),
    ];
    let settings = load(toml, &variables).unwrap();
    assert_eq!(settings.listen.unwrap().port(), 1);
    assert_eq!(settings.database.max_connections.unwrap().get(), 7);
}

#[test]
fn a_wrong_variable_is_named_and_its_password_is_not() {
    for variable in [
        ("LOREMESH_DATABASE_URL", "postgres://me:sesame@db"),
        ("LOREMESH_DATABASE__URL", "mysql://me:sesame@db"),
        ("LOREMESH_REDIS__TIMEOUT_MS", "0"),
        ("LOREMESH_LOG__FORMAT", "xml"),
        ("LOREMESH_MESH__SECRET", "sesame"),
        ("LOREMESH_KEYS__ADMIN", "a sesame that is long and has spaces"),
        ("LOREMESH_GATEWAY__ALLOWED_ORIGINS", "app.example"),
        ("LOREMESH_PEERS__GAME", "http://a:1, b:2"),
        ("LOREMESH_LIMITS__CALLS_AT_ONCE", "0"),
        ("LOREMESH_TELEMETRY__SAMPLE_RATIO", "1.5"),
        ("LOREMESH_FETCH__TRUSTED_HOSTS", "a.example, https://b.example"),
    ] {
        let message = load("", &[variable]).err().unwrap();
        assert!(message.contains(variable.0) && !message.contains("sesame"), "{message}");
    }
}

#[test]
fn a_wrong_key_or_value_in_the_file_is_named() {
    for (toml, named) in [
        ("[redis]\nulr = 'x'", "ulr"),
        ("listen = 'here'", "listen"),
        ("[peers]\ngame = 'g:1'", "peers.game"),
    ] {
        let message = load(toml, &[]).err().unwrap();
        assert!(message.contains(named), "{message}");
    }
}
