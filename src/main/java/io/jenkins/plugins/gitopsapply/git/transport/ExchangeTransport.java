package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.BasePackFetchConnection;
import org.eclipse.jgit.transport.BasePackPushConnection;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PackTransport;
import org.eclipse.jgit.transport.PushConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;

/** Lets JGit use the pack protocol over an exchange that is already open. */
final class ExchangeTransport extends Transport implements PackTransport {
    private final PackChannel.Exchange exchange;

    ExchangeTransport(Repository local, PackChannel.Exchange exchange) {
        super(local, new URIish());
        this.exchange = exchange;
        setTagOpt(TagOpt.NO_TAGS);
    }

    @Override
    public FetchConnection openFetch() throws TransportException {
        return new Fetch();
    }

    @Override
    public PushConnection openPush() throws TransportException {
        return new Push();
    }

    @Override
    public void close() {
        exchange.close();
    }

    private final class Fetch extends BasePackFetchConnection {
        Fetch() throws TransportException {
            super(ExchangeTransport.this);
            statelessRPC = exchange.stateless();
            init(new SizeLimitedStream(exchange.input()), exchange.output());
            if (!readAdvertisedRefs()) {
                lsRefs(
                        List.of(new RefSpec("refs/heads/*:refs/heads/*"), new RefSpec("refs/tags/*:refs/tags/*")),
                        Constants.HEAD);
            }
        }
    }

    /** The size is limited because what is fetched is kept in memory. */
    private static final class SizeLimitedStream extends FilterInputStream {
        private long count;

        SizeLimitedStream(InputStream stream) {
            super(stream);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = super.read(buffer, offset, length);
            count += read;
            if (InputLimit.FETCH.isExceededBy(count)) {
                throw new Failure(
                        "The branch's files are larger than the limit of " + InputLimit.FETCH + ", compressed.",
                        "Keep large files in another repository or branch.");
            }
            return read;
        }
    }

    private final class Push extends BasePackPushConnection {
        Push() throws TransportException {
            super(ExchangeTransport.this);
            statelessRPC = exchange.stateless();
            init(exchange.input(), exchange.output());
            readAdvertisedRefs();
        }

        /** JGit would start a fetch to find out why; the host has already given the reason. */
        @Override
        protected TransportException noRepository(Throwable cause) {
            return new TransportException("The Git host closed the connection", cause);
        }
    }
}
