package io.jenkins.plugins.gitopsapply.net;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpProxyTest {
    /** Nothing is dialled or looked up. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .example.com               | cd.example.com | false
            example.com:443            | example.com    | false
            example.com                | example.org    | true
            192.0.2.7                  | 192.0.2.7      | false
            example.com,192.0.2.128/25 | 192.0.2.200    | false
            192.0.2.128/25             | 192.0.2.127    | true
            192.0.2.130/25             | 192.0.2.128    | false
            0.0.0.0/0                  | 192.0.2.1      | false
            0.0.0.0/0                  | example.com    | true
            0.0.0.0/0                  | 2001:db8::1    | true
            2001:db8::/32              | 2001:db8:1::1  | false
            2001:db8::/32              | 2001:db9::1    | true
            2001:db8:0::1              | 2001:db8::1    | false
            [2001:db8::1]:443          | 2001:db8::1    | false
            192.0.2.0/33,192.0.2.999/8 | 192.0.2.1      | true
            1:2:/8                     | 2001:db8::1    | true
            """)
    void noProxyTakesNamesAddressesAndRanges(String noProxy, String host, boolean proxied) {
        HttpProxy proxy =
                HttpProxy.fromEnvironment(Map.of("HTTPS_PROXY", "127.0.0.1:3128", "NO_PROXY", noProxy), "https://");

        assertThat(requireNonNull(proxy).serves(host)).isEqualTo(proxied);
    }
}
