apiVersion: v2
name: web
description: A chart without Pods, so that it also becomes healthy where none can run
version: 1.0.0
