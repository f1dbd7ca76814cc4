//! A link from one node to another, which can be cut.

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// The node that is cut off, if one is.
pub type Cut = watch::Receiver<Option<usize>>;

/// Gives a port that leads to `target` while neither of `ends` is cut off.
pub async fn open(target: u16, ends: [usize; 2], cut: Cut) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut cut = cut.clone();
            let carry = async move {
                let mut far = TcpStream::connect(("127.0.0.1", target)).await?;
                near.set_nodelay(true).and(far.set_nodelay(true))?;
                tokio::io::copy_bidirectional(&mut near, &mut far).await
            };
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    _ = cut.wait_for(|node| node.is_some_and(|node| ends.contains(&node))) => {}
                    _ = carry => {}
                }
            });
        }
    });
    port
}

/// A port that hangs up on everyone. Nodes advertise it, so that they find no way round their links.
pub async fn dead_end() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    port
}
