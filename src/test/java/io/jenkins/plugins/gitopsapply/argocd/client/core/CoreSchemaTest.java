package io.jenkins.plugins.gitopsapply.argocd.client.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import org.junit.jupiter.api.Test;

class CoreSchemaTest {
    @Test
    void keepsTheTypesOfACrdAndFreesWhatItLeavesOpen() {
        JsonNode published = Cluster.tree("""
                components:
                  schemas:
                    io.argoproj.v1alpha1.Application:
                      type: object
                      properties:
                        metadata: {allOf: [{$ref: '#/components/schemas/Meta'}]}
                        spec:
                          type: object
                          required: [count]
                          properties:
                            count: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                            values: {type: object, x-kubernetes-preserve-unknown-fields: true}
                            labels: {type: array, items: {type: object, additionalProperties: {type: string}}}
                """);

        assertThat(CoreSchema.swagger(published).at("/definitions/v1alpha1Application/properties"))
                .isEqualTo(Cluster.tree("""
                metadata: {$ref: '#/components/schemas/Meta'}
                spec:
                  type: object
                  properties:
                    count: {}
                    values: {}
                    labels: {type: array, items: {type: object, additionalProperties: {type: string}}}
                """));
    }
}
