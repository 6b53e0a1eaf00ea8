package io.jenkins.plugins.gitopsapply.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An IP address, or a range such as {@code 10.0.0.0/8}.
 *
 * @param width the bits of a whole address
 * @param prefix how many of them are fixed
 */
record AddressRange(BigInteger address, int width, int prefix) {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern FORM = Pattern.compile(
            "(?:(" + OCTET + "(?:\\." + OCTET + "){3})|(\\p{XDigit}*:[\\p{XDigit}:.]+))(?:/(\\d{1,3}))?");

    /** Empty for anything else. A name is never looked up. */
    static Optional<AddressRange> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        try {
            // In brackets, a malformed IPv6 address cannot be taken for a name.
            byte[] bytes = InetAddress.getByName(form.group(1) == null ? "[" + form.group(2) + "]" : form.group(1))
                    .getAddress();
            int width = bytes.length * Byte.SIZE;
            int prefix = form.group(3) == null ? width : Integer.parseInt(form.group(3));
            return prefix > width
                    ? Optional.empty()
                    : Optional.of(new AddressRange(new BigInteger(1, bytes), width, prefix));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    boolean contains(String host) {
        return parse(host)
                .filter(other ->
                        other.width == width && address.xor(other.address).bitLength() <= width - prefix)
                .isPresent();
    }
}
