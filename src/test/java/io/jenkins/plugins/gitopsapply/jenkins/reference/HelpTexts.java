package io.jenkins.plugins.gitopsapply.jenkins.reference;

import static java.util.stream.Collectors.joining;

import hudson.model.Descriptor;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.htmlunit.html.DomElement;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.DomText;
import org.htmlunit.html.HtmlPage;
import org.jspecify.annotations.Nullable;
import org.jvnet.hudson.test.JenkinsRule;

/** The help that Jenkins serves beside a form's fields, each as one line of Markdown. Without help, the line is empty. */
final class HelpTexts {
    private final JenkinsRule jenkins;
    private final JenkinsRule.WebClient browser;
    private final Map<String, String> byPath = new HashMap<>();

    HelpTexts(JenkinsRule jenkins, JenkinsRule.WebClient browser) {
        this.jenkins = jenkins;
        this.browser = browser;
    }

    /** The help of each field that has any, and under "" that of the form itself. */
    Map<String, String> of(Descriptor<?> form, Iterable<String> fields) throws Exception {
        var paths = new HashMap<String, String>();
        // Jenkins finds help only during a request.
        jenkins.executeOnServer(() -> {
            path(form, null).ifPresent(path -> paths.put("", path));
            fields.forEach(field -> path(form, field).ifPresent(path -> paths.put(field, path)));
            return null;
        });
        var texts = new HashMap<String, String>();
        for (Map.Entry<String, String> field : paths.entrySet()) {
            String path = field.getValue();
            if (!byPath.containsKey(path)) {
                HtmlPage page = browser.goTo(path.substring(1));
                byPath.put(
                        path, markdown(page.getBody()).replaceAll("\\s+", " ").strip());
            }
            texts.put(field.getKey(), byPath.get(path));
        }
        return texts;
    }

    private static Optional<String> path(Descriptor<?> form, @Nullable String field) {
        return Optional.ofNullable(form.getHelpFile(field));
    }

    private static String markdown(DomNode node) {
        if (node instanceof DomText text) {
            return text.getData().replace("<", "&lt;").replaceAll("[*$]", "\\\\$0");
        }
        String inner = node.getChildNodes().stream().map(HelpTexts::markdown).collect(joining());
        return switch (node.getNodeName()) {
            case "code", "pre" -> "`" + node.getTextContent().strip() + "`";
            case "b", "strong" -> "**" + inner + "**";
            case "a" -> "[" + inner + "](" + ((DomElement) node).getAttribute("href") + ")";
            case "p", "li", "dt", "dd", "br" -> " " + inner + " ";
            default -> inner;
        };
    }
}
