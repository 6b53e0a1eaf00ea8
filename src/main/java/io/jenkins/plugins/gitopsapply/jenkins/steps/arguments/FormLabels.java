package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jenkins.util.xml.XMLUtils;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.lang.Klass;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads the label of each field from a form's Jelly views, so that a message can name a field as the user sees it. */
@Restricted(NoExternalUse.class)
public final class FormLabels {
    private FormLabels() {}

    /** For the form of a step or a server. A step's messages can also be about the settings of its server. */
    public static ArgumentNames of(Class<?> form) {
        var labels = new HashMap<String, String>(DeployOption.labels());
        read(ArgoCdServer.class, "config.jelly", labels);
        read(form, "config.jelly", labels);
        labels.replaceAll((field, label) -> "\"" + label + "\"");
        return new ArgumentNames(labels);
    }

    private static void read(Class<?> form, String view, Map<String, String> labels) {
        Element root = parse(form, view);
        elements(root, "f:entry").forEach(entry -> labels.put(entry.getAttribute("field"), label(entry)));
        elements(root, "st:include")
                .forEach(include -> read(owner(include, form), include.getAttribute("page"), labels));
    }

    /** A checkbox has its label beside it, and its entry has none. */
    private static String label(Element entry) {
        return elements(entry, "f:checkbox").findFirst().orElse(entry).getAttribute("title");
    }

    private static Class<?> owner(Element include, Class<?> form) {
        return Stream.<Class<?>>of(ArgoCdStep.class, GitHost.class)
                .filter(type -> type.getName().equals(include.getAttribute("class")))
                .findFirst()
                .orElse(form);
    }

    private static Element parse(Class<?> form, String view) {
        URL source = Stream.<Class<?>>iterate(form, Objects::nonNull, Class::getSuperclass)
                .map(type -> Klass.java(type).getResource(view))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        try (InputStream xml = source.openStream()) {
            return XMLUtils.parse(xml).getDocumentElement();
        } catch (IOException | SAXException e) {
            throw new IllegalStateException("Cannot read " + source, e);
        }
    }

    private static Stream<Element> elements(Element parent, String tag) {
        NodeList found = parent.getElementsByTagName(tag);
        return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i));
    }
}
