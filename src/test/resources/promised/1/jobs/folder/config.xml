<?xml version='1.1' encoding='UTF-8'?>
<com.cloudbees.hudson.plugins.folder.Folder plugin="cloudbees-folder@6.1073.va_7888eb_dd514">
  <properties>
    <io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers>
      <argocdServers>
        <io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer>
          <name>&lt;b&gt;name</name>
          <url>&lt;b&gt;url</url>
          <credentialsId>&lt;b&gt;credentialsId</credentialsId>
          <caCertificate>&lt;b&gt;caCertificate</caCertificate>
          <insecure>true</insecure>
          <clientCertificateCredentialsId>&lt;b&gt;clientCertificateCredentialsId</clientCertificateCredentialsId>
          <headers>&lt;b&gt;headers</headers>
          <headersCredentialsId>&lt;b&gt;headersCredentialsId</headersCredentialsId>
          <userAgent>&lt;b&gt;userAgent</userAgent>
          <kubeconfigCredentialsId>&lt;b&gt;kubeconfigCredentialsId</kubeconfigCredentialsId>
          <kubeContext>&lt;b&gt;kubeContext</kubeContext>
          <portForward>true</portForward>
          <portForwardNamespace>&lt;b&gt;portForwardNamespace</portForwardNamespace>
          <serverName>&lt;b&gt;serverName</serverName>
          <core>true</core>
          <waitForServer>true</waitForServer>
          <folders>
            <string>spec/info</string>
            <string>a[name=b]</string>
          </folders>
          <readOnly>true</readOnly>
        </io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer>
      </argocdServers>
    </io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers>
  </properties>
  <folderViews class="com.cloudbees.hudson.plugins.folder.views.DefaultFolderViewHolder">
    <views>
      <hudson.model.AllView>
        <owner class="com.cloudbees.hudson.plugins.folder.Folder" reference="../../../.."/>
        <name>All</name>
        <filterExecutors>false</filterExecutors>
        <filterQueue>false</filterQueue>
        <properties class="hudson.model.View$PropertyList"/>
      </hudson.model.AllView>
    </views>
    <tabBar class="hudson.views.DefaultViewsTabBar"/>
  </folderViews>
  <healthMetrics/>
  <icon class="com.cloudbees.hudson.plugins.folder.icons.StockFolderIcon"/>
</com.cloudbees.hudson.plugins.folder.Folder>