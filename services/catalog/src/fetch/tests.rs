use loremesh_runtime::digest;
use loremesh_runtime::settings::Hosts;

use super::*;
use crate::testing::{ADDRESS, Host, Reply};

const FILE: &[u8] = b"0123456789";

async fn host_and_fetcher() -> (Host, Fetcher) {
    let host = Host::start().await;
    let trusted_hosts = Hosts(vec![ADDRESS.into()]);
    let settings = settings::Fetch { trusted_hosts, ca_file: Some(host.ca_file().into()) };
    let patience = Patience { pause: Duration::ZERO, ..PATIENCE };
    (host, Fetcher { patience, ..Fetcher::new(&settings).unwrap() })
}

fn listed(url: String) -> Download {
    Download { url, sha256: digest(FILE), bytes: FILE.len() as u64 }
}

fn assert_fault(fetched: Result<Vec<u8>, Fault>, code: Code, cause: &str) {
    let fault = fetched.unwrap_err();
    assert!(fault.code == code && fault.message.contains(cause), "{fault}");
}

#[tokio::test]
async fn a_download_that_is_not_the_listed_file_names_the_difference() {
    let (host, fetcher) = host_and_fetcher().await;
    for (reply, code, cause) in [
        (Reply::File(b"9876543210".into()), Code::BadDownload, "SHA-256"),
        (Reply::File(b"0123".into()), Code::BadDownload, "ends after 4 of the 10 bytes"),
        (Reply::Stalled(vec![0; 11]), Code::BadDownload, "larger than the 10 bytes"),
        (Reply::Unsized(vec![0; 11]), Code::BadDownload, "larger than the 10 bytes"),
        (Reply::Status(404), Code::FetchFailed, "404"),
    ] {
        assert_fault(fetcher.download(&listed(host.serve("a", [reply]))).await, code, cause);
        assert_eq!(host.take_log(), ["a"], "a lasting fault is not tried again");
    }
}

#[tokio::test]
async fn a_passing_fault_is_tried_again_twice() {
    let (host, fetcher) = host_and_fetcher().await;
    let mending = [Reply::Status(503), Reply::Cut(FILE.into()), Reply::File(FILE.into())];
    assert_eq!(fetcher.download(&listed(host.serve("a", mending))).await.unwrap(), FILE);
    let broken = listed(host.serve("b", [Reply::Cut(FILE.into())]));
    assert_fault(fetcher.download(&broken).await, Code::FetchFailed, "cut off");
    assert_eq!(host.take_log(), ["a", "a", "a", "b", "b", "b"]);
}

#[tokio::test]
async fn a_server_that_stalls_is_given_up_on() {
    let (host, mut fetcher) = host_and_fetcher().await;
    fetcher.patience.silence = Duration::from_millis(300);
    for reply in [Reply::Silence, Reply::Stalled(FILE.into())] {
        let file = listed(host.serve("a", [reply]));
        assert_fault(fetcher.download(&file).await, Code::FetchFailed, "stalled for 300ms");
    }
    fetcher.patience = Patience { index: Duration::from_millis(100), ..PATIENCE };
    let index = host.serve("index", [Reply::Silence]);
    assert_fault(fetcher.index(&index).await, Code::FetchFailed, "longer than 100ms");
}

#[tokio::test]
async fn five_redirects_are_followed_and_a_sixth_is_not() {
    let (host, fetcher) = host_and_fetcher().await;
    host.serve("0", [Reply::File(FILE.into())]);
    let hop = |n: u8| host.serve(&n.to_string(), [Reply::Redirect(format!("/{}", n - 1))]);
    let hops: Vec<_> = (1..=6).map(hop).collect();
    assert_eq!(fetcher.index(&hops[4]).await.unwrap(), FILE);
    assert_fault(fetcher.index(&hops[5]).await, Code::FetchFailed, "more than 5 times");
}

#[tokio::test]
async fn a_redirect_to_plain_http_or_to_an_untrusted_name_is_not_followed() {
    let (host, fetcher) = host_and_fetcher().await;
    let file = host.serve("file", [Reply::File(FILE.into())]);
    for (target, cause) in [
        (file.replace("https:", "http:"), "only https"),
        (file.replace(ADDRESS, "localhost"), "localhost is not at a public address"),
    ] {
        let moved = host.serve("moved", [Reply::Redirect(target)]);
        assert_fault(fetcher.index(&moved).await, Code::AddressRefused, cause);
        assert_eq!(host.take_log(), ["moved"]);
    }
}

#[tokio::test]
async fn a_host_must_be_trusted_and_so_must_its_certificate() {
    let ((host, fetcher), stranger) = (host_and_fetcher().await, Host::start().await);
    let url = stranger.serve("index", [Reply::File(FILE.into())]);
    assert_fault(fetcher.index(&url).await, Code::FetchFailed, "certificate");
    let wary = Fetcher { guard: Guard::trusting(&[]), ..fetcher };
    let url = host.serve("index", [Reply::File(FILE.into())]);
    assert_fault(wary.index(&url).await, Code::AddressRefused, "fetch.trusted_hosts");
    assert!(host.take_log().is_empty() && stranger.take_log().is_empty());
}

#[tokio::test]
async fn an_index_is_no_web_page_and_has_a_size_limit() {
    let (host, fetcher) = host_and_fetcher().await;
    let page = host.serve("page", [Reply::Page]);
    assert_fault(fetcher.index(&page).await, Code::BadDownload, "text/html");
    let huge = host.serve("huge", [Reply::Unsized(vec![b' '; MOST_INDEX_BYTES + 1])]);
    assert_fault(fetcher.index(&huge).await, Code::BadDownload, "2 MiB");
}
