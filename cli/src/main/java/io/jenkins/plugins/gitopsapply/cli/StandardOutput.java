package io.jenkins.plugins.gitopsapply.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;

/** Says why a write failed, which {@code System.out} and a {@link PrintWriter} keep to themselves. */
final class StandardOutput extends FileOutputStream {
    private final PrintWriter err;
    private boolean failed;

    StandardOutput(PrintWriter err) {
        super(FileDescriptor.out);
        this.err = err;
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            super.write(bytes, offset, length);
        } catch (IOException e) {
            if (!failed) {
                err.println("Standard output cannot be written: " + e.getMessage() + ".");
            }
            failed = true;
            throw e;
        }
    }
}
