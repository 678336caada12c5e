//! What the model download and the remote embedders share.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Result, anyhow};
use reqwest::Url;
use reqwest::blocking::{Client, ClientBuilder};

/// A client for `url`, with the system's certificates and proxy. It reaches loopback directly.
pub fn client(url: &Url, configure: impl Fn(ClientBuilder) -> ClientBuilder) -> Result<Client> {
    // The provider that rustls prefers needs cmake to build. An error means that one is installed.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || {
        let builder = Client::builder()
            .user_agent(concat!("moatless-mcp/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(10));
        configure(if is_loopback(url) { builder.no_proxy() } else { builder })
    };
    match builder().build() {
        // A slim container has no certificates, and plain HTTP needs none.
        Err(_) if url.scheme() == "http" => builder().tls_certs_only([]).build(),
        built => built,
    }
    .map_err(|error| {
        let cause = cause(error);
        anyhow!("cannot set up HTTPS ({cause}); install ca-certificates, or set SSL_CERT_FILE")
    })
}

/// `url` without the parts that may hold a secret.
pub fn public(url: &Url) -> String {
    let path = url.path().trim_end_matches('/');
    format!("{}{path}", url.origin().ascii_serialization())
}

/// The innermost cause, which says "connection refused" where the outer ones repeat the URL.
pub fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "timed out".to_owned();
    }
    let error = anyhow::Error::new(error.without_url());
    error.root_cause().to_string()
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}
