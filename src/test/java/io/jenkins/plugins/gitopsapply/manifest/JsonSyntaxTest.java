package io.jenkins.plugins.gitopsapply.manifest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSyntaxTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.json         | '{\\n\\t"a": 1\\n\\t"b": "hush"\\n}' | a.json:3: not valid JSON         | commas
            a.JSON         | '{"a": [hush}'                  | a.JSON:1: not valid JSON         | brackets
            a.json         | '{\\n"a": ${TAG}}'               | a.json:2: not valid JSON         | in quotes
            standard input | '{"a": 1}\\n{"b": 2}'            | standard input:2: not valid JSON | one list
            """)
    void aMistakeInJsonIsNotCalledYaml(String name, String content, String start, String remedy) {
        assertThatThrownBy(() -> DocumentParser.parse(InputText.of(name, content.translateEscapes())))
                .hasMessageStartingWith(start)
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("YAML")
                .hasMessageNotContaining("hush");
    }
}
