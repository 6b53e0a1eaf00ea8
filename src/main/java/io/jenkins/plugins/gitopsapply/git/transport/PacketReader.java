package io.jenkins.plugins.gitopsapply.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import okio.Buffer;
import org.eclipse.jgit.errors.PackProtocolException;
import org.jspecify.annotations.Nullable;

/** Reads Git's packet lines. JGit's reader gives text only, and its side-band stream is not public. */
final class PacketReader {
    private static final int HEADER_LENGTH = 4;
    private static final int DATA_BAND = 1;
    private static final int MESSAGE_BAND = 2;
    private static final int ERROR_BAND = 3;

    private final InputStream input;

    PacketReader(InputStream input) {
        this.input = input;
    }

    /** The lines up to the next flush packet. */
    List<String> lines() throws IOException {
        var lines = new ArrayList<String>();
        for (byte[] packet = next(); packet != null; packet = next()) {
            lines.add(text(packet));
        }
        return lines;
    }

    /**
     * The data of a side-band response. The lines before it, about shallow and common commits, are skipped.
     *
     * @param messages receives what the host and its hooks print
     */
    Buffer sideBand(Buffer messages, Supplier<Failure> tooLarge) throws IOException {
        var data = new Buffer();
        for (byte[] packet = next(); packet != null || data.size() == 0; packet = next()) {
            if (packet == null || packet.length == 0) {
                continue;
            }
            switch (packet[0]) {
                case DATA_BAND -> data.write(packet, 1, packet.length - 1);
                case MESSAGE_BAND -> messages.write(packet, 1, packet.length - 1);
                case ERROR_BAND ->
                    throw new PackProtocolException(
                            (messages.readUtf8() + new String(packet, 1, packet.length - 1, UTF_8)).strip());
                default -> text(packet);
            }
            if (InputLimit.FETCH.isExceededBy(data.size() + messages.size())) {
                throw tooLarge.get();
            }
        }
        return data;
    }

    private static String text(byte[] packet) throws PackProtocolException {
        String line = new String(packet, UTF_8).stripTrailing();
        if (line.startsWith("ERR ")) {
            throw new PackProtocolException(line.substring("ERR ".length()));
        }
        return line;
    }

    /** Null for a flush packet, and empty for a delimiter. */
    private byte @Nullable [] next() throws IOException {
        String header = new String(read(HEADER_LENGTH), UTF_8);
        if (header.length() != HEADER_LENGTH || !header.chars().allMatch(HexFormat::isHexDigit)) {
            throw new PackProtocolException("The answer is not in Git's protocol.");
        }
        int length = HexFormat.fromHexDigits(header);
        return length == 0 ? null : read(Math.max(0, length - HEADER_LENGTH));
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the answer is incomplete");
        }
        return bytes;
    }
}
