package io.jenkins.plugins.gitopsapply.lab;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Offers one of the lab's servers, whose ports are random, on a loopback port that is the same in every run. */
public final class FixedPort implements Closeable {
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    /**
     * Waits until the port is free, since only one test run on a machine can use it.
     *
     * @param port below 15000, where the lab's own ports start
     * @param setting names the server's URL, such as {@code GIT}
     */
    public FixedPort(int port, String setting) throws IOException {
        int target = URI.create(Lab.setting(setting)).getPort();
        listener = bind(port);
        untilClosed(() -> {
            while (true) {
                Socket client = listener.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), target);
                copy(client, server);
                copy(server, client);
            }
        });
    }

    private static ServerSocket bind(int port) throws IOException {
        Deadline deadline = Deadline.after(Duration.ofMinutes(8));
        while (true) {
            try {
                return new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
            } catch (BindException e) {
                deadline.check("another program listens on port " + port);
                deadline.sleep(Duration.ofMillis(500));
            }
        }
    }

    private void copy(Socket from, Socket to) throws IOException {
        sockets.add(from);
        to.setTcpNoDelay(true);
        untilClosed(() -> {
            from.getInputStream().transferTo(to.getOutputStream());
            to.shutdownOutput();
        });
    }

    private static void untilClosed(Transfer transfer) {
        Threads.workers().execute(() -> {
            try {
                transfer.run();
            } catch (IOException e) {
                // A closed socket is how each transfer ends.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private interface Transfer {
        void run() throws IOException;
    }
}
