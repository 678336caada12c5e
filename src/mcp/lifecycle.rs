//! Serving on stdio until the client goes or a signal comes.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::Result;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::oneshot;

use super::handler::Handler;
use super::roots::{FindProject, Roots};
use crate::tools::ToolRegistry;
use crate::work::signals;

/// How long running calls may still answer once stdin has closed. rmcp would give them 5 s.
const GRACE: Duration = Duration::from_millis(550);

pub fn serve(registry: ToolRegistry, find_project: FindProject) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(8 << 20)
        .build()?;
    runtime.block_on(async {
        let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
        let (closed, when_closed) = oneshot::channel();
        let workspaces = registry.workspaces.clone();
        let session = async {
            let input = Input { stdin, closed: Some(closed) };
            let transport = AsyncRwTransport::new(input, stdout);
            let roots = Roots::new(workspaces.clone(), find_project);
            let handler =
                Handler { registry: Arc::new(registry), queue: Default::default(), roots };
            match handler.serve(WithoutStrayReplies { transport, has_asked: false }).await {
                Ok(service) => {
                    workspaces.start();
                    let _ = service.waiting().await;
                }
                // The error may quote a request, and so a key.
                Err(_) => tracing::debug!("the client left without a handshake"),
            }
        };
        let grace_over = async {
            let _ = when_closed.await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            biased;
            _ = signals::termination() => {}
            () = session => {}
            () = grace_over => {}
        }
    });
    runtime.shutdown_background();
    Ok(())
}

/// Drops replies until the server has asked something, since rmcp ends the session at a reply that
/// comes before the handshake.
struct WithoutStrayReplies<T> {
    transport: T,
    has_asked: bool,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for WithoutStrayReplies<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.has_asked |= matches!(message, ServerJsonRpcMessage::Request(_));
        self.transport.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.transport.receive().await? {
                ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)
                    if !self.has_asked => {}
                message => return Some(message),
            }
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.transport.close().await
    }
}

/// Tells when stdin ends, and ends its last line, which rmcp would otherwise drop.
struct Input<R> {
    stdin: R,
    closed: Option<oneshot::Sender<()>>,
}

impl<R: AsyncRead + Unpin> AsyncRead for Input<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        if self.closed.is_some() {
            ready!(Pin::new(&mut self.stdin).poll_read(context, buffer))?;
            if room > 0 && buffer.remaining() == room {
                self.closed = None;
                buffer.put_slice(b"\n");
            }
        }
        Poll::Ready(Ok(()))
    }
}
